"""The contract of Process, on every back end."""

import dataclasses
import os
import signal
import time

import psutil
import pytest

from sandbox.interface import Ending, ExitReport, Limits, SandboxError, run_to_end
from tests.sandbox.back_ends import DOCKER, LANDLOCK_LATER, TUNNEL, only
from tests.sandbox.puppet import PUPPET, readable

pytestmark = only("bubblewrap", LANDLOCK_LATER, "none", DOCKER, TUNNEL)


def test_an_exit_code_is_reported_and_then_reported_again(puppet):
    puppet.tell("exit(7)")
    assert puppet.await_end() == ExitReport(Ending.EXITED, 7)
    puppet.process.pause()
    puppet.process.resume()
    assert puppet.process.finish() == ExitReport(Ending.EXITED, 7)


def test_a_kill_is_not_taken_for_lack_of_memory(puppet):
    puppet.tell("os.kill(os.getpid(), signal.SIGKILL)")
    assert puppet.await_end() == ExitReport(Ending.SIGNALLED, signal.SIGKILL)


def test_a_stopped_program_that_ignores_sigterm_is_ended(puppet):
    puppet("signal.signal(signal.SIGTERM, signal.SIG_IGN)")
    puppet.process.pause()
    assert not readable(puppet.process.ended, seconds=0)
    assert puppet.process.finish() == ExitReport(Ending.STOPPED)


def test_the_end_is_seen_although_a_child_keeps_the_pipes(puppet):
    puppet.tell("time.sleep(100) if os.fork() == 0 else os._exit(3)")
    assert puppet.await_end() == ExitReport(Ending.EXITED, 3)


def test_closing_stdin_lets_a_program_end_by_itself(puppet):
    puppet.process.close_stdin()
    puppet.process.close_stdin()
    assert puppet.await_end() == ExitReport(Ending.EXITED, 0)


def test_all_output_arrives_in_order(sandbox):
    output, log = bytearray(), bytearray()
    order = b"""["print(*range(60_000))", "open('/dev/stderr', 'w').write('log')"]\n"""
    process = sandbox.start(sandbox.build(PUPPET), Limits())
    run_to_end(process, 60, output.extend, log.extend, order)
    assert output.split() == [b"%d" % number for number in [*range(60_000), 3]]
    assert log == b"log"


def test_full_pipes_do_not_block_the_finish(puppet):
    puppet.tell("print('x' * 10_000_000)")
    assert readable(puppet.process.stdout)
    with pytest.raises(BlockingIOError):
        list(map(os.write, [puppet.process.stdin] * 1000, [bytes(65536)] * 1000))
    assert puppet.process.finish().ending is Ending.STOPPED


def test_passing_the_memory_limit_ends_the_run(start_puppet):
    puppet = start_puppet(memory_mib=64)
    assert puppet("len(b'x' * (32 << 20))") == 32 << 20
    puppet.tell("hoard = b'x' * (96 << 20)\nNone")
    assert puppet.await_end().ending is Ending.OUT_OF_MEMORY
    assert start_puppet(memory_mib=64)("1 + 1") == 2


def test_children_share_the_memory_limit(start_puppet):
    puppet = start_puppet(memory_mib=64)
    puppet.tell("os.fork(); os.fork(); hoard = b'x' * (30 << 20)\ntime.sleep(100)")
    assert puppet.await_end().ending is Ending.OUT_OF_MEMORY


def test_pages_shared_with_children_count_once(start_puppet):
    code = """
        hoard = b'x' * (30 << 20)
        def brood(): return [os.fork() or time.sleep(0.002) or os._exit(0) for _ in range(4)]
        [os.waitpid(child, 0)[1] for _ in range(80) for child in brood()]
    """
    # Some end while they are being measured.
    assert start_puppet(memory_mib=64)(code) == [0] * 320


def test_a_warm_sandbox_is_reused_and_no_descriptor_leaks(start_puppet):
    def play():
        puppet = start_puppet()
        assert puppet("len(os.listdir('/dev/fd'))") == 4  # three streams, and the listing
        puppet.process.finish()
        return puppet.process.cell

    first, before = play(), psutil.Process().num_fds()
    assert {play() for _ in range(8)} == {first}
    assert psutil.Process().num_fds() <= before + 4  # a tunnel closes its pipes a moment later


def test_a_program_whose_files_are_gone_is_the_sandboxs_failure(sandbox, tmp_path):
    program = dataclasses.replace(sandbox.build(PUPPET), folder=tmp_path / "gone")
    with pytest.raises(SandboxError, match="could not start"):
        sandbox.start(program, Limits())


@pytest.mark.parametrize(("runtime", "stream"), [("python", "stdout"), ("shell", "stderr")])
def test_a_pause_does_not_cut_a_long_write_short(sandbox, build, runtime, stream):
    files = {"run.sh": "python3 main.py"} if runtime == "shell" else {}
    program = build(runtime, files | {"main.py": f"import sys; sys.{stream}.write('x' * 10**6)"})
    process, output = sandbox.start(program, Limits()), bytearray()
    assert readable(getattr(process, stream))  # The pipe is too small, so it is still writing.
    process.pause()
    time.sleep(0.2)
    process.resume()
    run_to_end(process, 60, output.extend, output.extend)
    assert len(output) == 10**6


def test_a_child_begun_during_a_short_pause_runs(puppet):
    puppet("hoard = b'x' * (100 << 20)\nNone")  # so that a fork lasts long enough to be hit
    for attempt in range(40):
        puppet.tell("os.waitpid(os.fork() or os._exit(0), 0)[1]")
        time.sleep(attempt / 40_000)
        puppet.process.pause()
        puppet.process.resume()
        assert puppet.answer() == 0
