"""A run's process id says nothing about how many ids the run before it used."""

from itertools import pairwise

from tests.sandbox.back_ends import DOCKER, TUNNEL, only


def run_and_fork(start_puppet, children):
    puppet = start_puppet()
    pid = puppet(
        f"[os.waitpid(os.fork() or os._exit(0), 0) for _ in range({children})]\nos.getpid()"
    )
    puppet.process.finish()
    return pid, puppet.process.cell


@only("bubblewrap", DOCKER, TUNNEL)
def test_ids_move_on_in_equal_steps(start_puppet):
    _, outgrown = run_and_fork(start_puppet, 20)
    pids, cells = zip(*(run_and_fork(start_puppet, n) for n in (20, 0, 7, 1, 0)), strict=True)
    assert outgrown not in cells
    assert len(set(cells)) == 1
    assert len({later - earlier for earlier, later in pairwise(pids)}) == 1


@only("landlock", "none")
def test_on_the_hosts_counter_the_steps_are_random(start_puppet):
    pids = [run_and_fork(start_puppet, 0)[0] for _ in range(40)]
    assert len({(later - earlier) % 64 for earlier, later in pairwise(pids)}) > 16
