import threading
import time
from functools import partial

import pytest

from arena import cores
from arena.cores import Core, Crew, Task


def run(core, *works, **terms):
    for work in works:
        core.start(Task(core, **terms), work)


def finish(core):
    assert core.wait_for(lambda: not core.tasks, 60)


@pytest.fixture
def clock(monkeypatch):
    """Tasks move it themselves, so that shares are exact."""

    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

        def compute(self, log, name, moves, seconds=1):
            for move in range(1, moves + 1):
                self.now += seconds
                log.append(name)
                cores.note_thinking(move * seconds)
                cores.share()

    monkeypatch.setattr(cores, "time", clock := Clock())
    return clock


def test_a_hundred_wait_at_once_but_only_one_computes():
    core, all_wait, inside, most = Core(), threading.Barrier(100, timeout=60), [], []

    def play():
        for _ in range(3):
            inside.append(1)
            time.sleep(0.0001)
            most.append(len(inside))
            inside.pop()
            with cores.waiting():
                all_wait.wait()

    run(core, *[play] * 100)
    finish(core)
    assert most == [1] * 300


def test_quick_tasks_run_in_order_and_each_to_its_end(clock):
    core, log = Core(), []
    with Task(core):
        run(core, *(partial(clock.compute, log, name, 3, 0.1) for name in "abc"))
    finish(core)
    assert "".join(log) == "aaabbbccc"


def test_lanes_share_by_weight_however_many_tasks_they_have(clock):
    core, log = Core(), []
    with Task(core):
        run(core, *[partial(clock.compute, log, "chess", 100)] * 3, lane="chess")
        run(core, partial(clock.compute, log, "go", 100), lane="go", weight=3)
    finish(core)
    assert log[20:120].count("go") == pytest.approx(75, abs=2)


def test_an_urgent_task_goes_first_only_while_it_is_new(clock):
    core, log = Core(), []
    with Task(core):
        run(core, partial(clock.compute, log, "m", 20), lane="ladder")
        run(core, partial(clock.compute, log, "c", 20), lane="checks", urgency=1)
    finish(core)
    assert log[:2] == ["c", "c"]
    assert log[2:22].count("m") == pytest.approx(10, abs=2)


def test_a_busy_machine_leaves_urgent_tasks_in_their_order(clock):
    core, log = Core(), []

    def check(name):
        for _ in range(3):
            clock.now += 5  # for a container, and not for a bot's thought
            log.append(name)
            cores.share()

    with Task(core):
        run(core, *(partial(check, name) for name in "abc"), urgency=1)
    finish(core)
    assert "".join(log) == "aaabbbccc"


def test_a_lane_saves_nothing_up_while_it_waits(clock):
    core, log, back = Core(), [], threading.Event()

    def come_late():
        with cores.waiting():
            back.wait(60)
        clock.compute(log, "late", 50)

    def keep_busy():
        clock.compute([], "", 100)
        back.set()
        while len(core.computing()) < 2:
            time.sleep(0.001)
        clock.compute(log, "busy", 50)

    run(core, come_late, lane="a")
    run(core, keep_busy, lane="b")
    finish(core)
    assert log[:40].count("late") == pytest.approx(20, abs=2)


def test_a_round_gives_up_the_core_once_all_its_seats_wait(monkeypatch):
    monkeypatch.setattr(cores, "available_cores", lambda: 1)
    core, everyone, outcomes = Core(), threading.Barrier(5, timeout=60), []

    def ask(seat):
        with cores.waiting():
            everyone.wait()
        return seat

    def play():
        outcomes.append(Crew().map(ask, range(4)))
        outcomes.append(len(core.computing()))

    run(core, play)
    assert core.wait_for(lambda: not core.computing(), 60)
    with Task(core):
        everyone.wait()
    finish(core)
    assert outcomes == [[0, 1, 2, 3], 1]


def test_a_stopped_task_leaves_its_rest_but_may_store_a_reply():
    core, log, replied = Core(), [], threading.Event()

    def call():
        with cores.waiting():
            replied.wait(60)
        log.append("stored")
        cores.share()

    def noting_the_stop(work):
        try:
            work()
        except cores.Stopped:
            log.append("stopped")

    run(core, partial(noting_the_stop, call), partial(noting_the_stop, partial(cores.rest, 600)))
    assert core.wait_for(lambda: not core.computing(), 60)
    time.sleep(0.05)
    core.stop(60)
    assert core.wait_for(lambda: len(core.tasks) == 1, 60)
    replied.set()
    finish(core)
    assert log == ["stopped", "stored", "stopped"]
