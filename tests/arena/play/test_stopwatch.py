"""A time-out that the host caused is never a forfeit."""

import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from arena import contestants
from arena.deals import Deal
from arena.players import stopwatch
from arena.players.player import Conditions
from arena.players.stopwatch import HostStalled, Stopwatch
from arena.referee import Fixture, play_game
from hegemon_kit.playthrough import Clock
from sandbox.options import Options
from tests.bots import ANSWER, write_bot
from tests.sandbox.back_ends import open_back_end
from tests.waiting import wait_until


class Host:
    """Stands in for both the clocks and the process."""

    def __init__(self):
        self.now = self.worked = self.delay = 0.0
        self.questions = 0

    def monotonic(self):
        return self.now

    def thread_time(self):
        return self.worked

    def restart_delay(self):
        self.delay = 0.0

    def host_delay(self):
        self.questions += 1
        delay, self.delay = self.delay, 0.0
        return delay

    def wait(self, watch, seconds=1000.0, share_lost=0.0, oversleeps=0.0, blocked=False):
        """Waits as the referee does. False if the bot's time ran out first."""
        until = self.now + seconds
        while self.now < until:
            step = min(watch.patience(blocked), until - self.now)
            if step == 0:
                return False
            self.now += max(step, 1e-6) + oversleeps
            self.delay += step * share_lost
        return True


@pytest.fixture
def host(monkeypatch):
    monkeypatch.setattr(stopwatch, "time", host := Host())
    return host


@pytest.fixture
def watch(host):
    return Stopwatch(host, free_seconds=0.1, allowed_seconds=2.0)


def test_a_quick_answer_costs_no_question(host, watch):
    assert host.wait(watch, 0.09)
    assert watch.stop() == pytest.approx(0.09)
    assert host.questions == 0


def test_on_a_quiet_host_time_is_up_at_the_allowance(host, watch):
    assert not host.wait(watch)
    assert host.now == pytest.approx(2.0, abs=0.01)


def test_on_a_busy_host_a_bot_gets_its_allowance_and_no_more(host, watch):
    assert not host.wait(watch, share_lost=0.75)
    assert host.now == pytest.approx(8.0, abs=0.05)


def test_a_short_delay_is_not_charged_and_earns_no_new_game(host, watch):
    assert host.wait(watch, 2.2, share_lost=0.25)
    assert watch.stop() == pytest.approx(1.65, abs=0.01)


def test_an_answer_after_a_stall_has_the_game_played_again(host, watch):
    host.now += 3
    assert host.wait(watch, 0.01, blocked=True)
    with pytest.raises(HostStalled):
        watch.stop()


def test_a_host_that_gives_the_bot_nothing_is_not_waited_for_forever(host, watch):
    with pytest.raises(HostStalled):
        host.wait(watch, share_lost=1.0)
    assert host.now < 25


def test_work_that_a_bot_makes_for_the_referee_is_the_bots_time(host, watch):
    host.now += 3
    host.worked += 3
    assert not host.wait(watch, 0.01, blocked=True)


@pytest.mark.parametrize("oversleeps", [0.06, 0.1, 0.2])
def test_a_slow_referee_gives_a_sleeping_bot_no_more_time(host, oversleeps):
    watch = Stopwatch(host, free_seconds=0.5, allowed_seconds=0.5)
    assert not host.wait(watch, 0.8, oversleeps=oversleeps)


def test_an_answer_that_a_slow_referee_finds_late_is_not_charged_for_that(host):
    watch = Stopwatch(host, free_seconds=0.5, allowed_seconds=0.5)
    assert host.wait(watch, 0.4)
    assert host.wait(watch, 0.01, oversleeps=0.4)
    assert watch.stop() == pytest.approx(0.4, abs=0.01)


def test_a_bot_that_waits_for_a_slow_referee_is_not_charged_for_that(host):
    watch = Stopwatch(host, free_seconds=0.5, allowed_seconds=0.5)
    assert host.wait(watch, 0.8, oversleeps=0.2, blocked=True)
    assert watch.stop() < 0.5


def test_delays_in_earlier_decisions_earn_nothing(host):
    host.delay = 0.4
    assert not host.wait(Stopwatch(host, free_seconds=0.5, allowed_seconds=0.5), 0.8)


PLAY_AND_COUNT_FORFEITS = """
import sys
from arena import contestants
from arena.deals import Deal
from arena.players.player import Conditions
from hegemon_kit.playthrough import Clock
from arena.referee import Fixture, play_game
from sandbox.choice import open_sandbox
from sandbox.options import Options

with open_sandbox("local", Options.from_environment()) as sandbox:
    seats = [contestants.load(sandbox, bot, "civ") for bot in (sys.argv[1], "house:greedy")]
    record = play_game(sandbox, Fixture(seats, Deal.from_seed(1, 0), Conditions(clock=CLOCK)))
    print(len(record.faults), min(move.bank_ms for move in record.replay.moves))
"""
CLOCK = Clock(move_ms=700, bank_ms=100)
# It shows that it is thinking by running a program with a name of its own.
THINKS_ONCE = f"if id == 0: os.system('sleep 0.345')\n{ANSWER}"


def is_thinking(processes):
    try:
        return any(process.cmdline() == ["sleep", "0.345"] for process in processes)
    except psutil.Error:
        return False


def test_a_paused_referee_costs_the_bot_neither_the_game_nor_its_bank(tmp_path):
    script = PLAY_AND_COUNT_FORFEITS.replace("CLOCK", repr(CLOCK))
    command = [sys.executable, "-c", script, write_bot(tmp_path, decide=THINKS_ONCE)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as referee:
        wait_until(lambda: is_thinking(psutil.Process(referee.pid).children(recursive=True)))
        referee.send_signal(signal.SIGSTOP)
        time.sleep(1.2)
        referee.send_signal(signal.SIGCONT)
        assert referee.stdout.read() == "0 100\n"


@pytest.mark.services
def test_a_paused_container_has_the_game_played_again(tmp_path):
    from sandbox.containers.engine import connect

    class Freezing:
        """Freezes the first bot's container as its first turn begins."""

        starts = 0

        def start(self, program, limits):
            process = sandbox.start(program, limits)
            self.starts += 1
            if self.starts == 1:

                def freeze_and_resume():
                    del process.resume
                    api.pause(process.cell.container)
                    threading.Timer(2, api.unpause, [process.cell.container]).start()
                    process.resume()

                def resume_to_get_ready():
                    del process.resume
                    process.resume()
                    process.resume = freeze_and_resume

                process.resume = resume_to_get_ready
            return process

    with open_back_end("docker", Options.from_environment()) as sandbox, connect() as api:
        seats, freezing = [contestants.load(sandbox, "house:greedy", "civ")] * 2, Freezing()
        record = play_game(freezing, Fixture(seats, Deal.from_seed(1, 0), Conditions(clock=CLOCK)))
    assert (record.faults, freezing.starts) == ({}, 4)
