"""What the sandbox costs: `python -m benchmarks.sandbox_cost`.

Two trivial Python bots play whole games through the real referee, in one job. The set-ups take
turns at the same few deals, round after round, so that a change in load touches all alike.

Bare subprocesses have no limits, are never stopped, and start a new Python for each game.
"""

import dataclasses
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from arena.deals import Deal
from arena.players.bot import BotPlayer, Contestant
from arena.referee import Fixture, play_game
from hegemon_kit.playthrough import Clock
from sandbox.containers.backend import DockerSandbox
from sandbox.interface import Ending, ExitReport, Limits, Process, Program, Sandbox, Source
from sandbox.local import toolchains
from sandbox.local.backend import LocalSandbox
from sandbox.options import Options
from sandbox.runtimes import RUNTIMES

from .ratios import Ratio, per_second, print_ratios, take_turns

ROUNDS = 11
GAMES_PER_ROUND = 5
SECONDS_OF_TURNS = 0.2
BARE = "bare subprocesses"
COLD = "a new container for each seat and game"
WARM = "Games of two trivial bots in Docker"
TUNNELLED = "The same, over the attach stream"
BARE_NUMPY = "bare subprocesses with numpy"
NUMPY = "The same, of bots that import numpy"
LOCAL = "The same, on the local back end"
BOT = """\
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        sys.stdout.write('{"ready":true}\\n')
    elif message["type"] == "decide":
        sys.stdout.write(json.dumps({"id": message["id"], "action": message["legal"][0]}) + "\\n")
"""


class BareProcess(Process):
    """The floor: no limits, no walls and no stopping."""

    def __init__(self, program: Program, search_path: str) -> None:
        (child_stdin, self.stdin), *outputs = (os.pipe() for _ in range(4))
        self.stdout, self.stderr, self.ended = (reader for reader, _ in outputs)
        stdout, stderr, alive = (writer for _, writer in outputs)
        self._child = subprocess.Popen(
            RUNTIMES["python"].run,
            cwd=program.folder,
            env={"PATH": search_path, "LANG": "C.UTF-8", "OPENBLAS_NUM_THREADS": "1"},
            stdin=child_stdin,
            stdout=stdout,
            stderr=stderr,
            pass_fds=[alive],
        )
        for descriptor in (child_stdin, stdout, stderr, alive):
            os.close(descriptor)
        self._open = {self.stdin, self.stdout, self.stderr, self.ended}
        for descriptor in self._open:
            os.set_blocking(descriptor, False)

    def pause(self) -> None:
        pass

    def resume(self) -> None:
        pass

    def close_stdin(self) -> None:
        self._open.remove(self.stdin)
        os.close(self.stdin)

    def finish(self) -> ExitReport:
        self._child.send_signal(signal.SIGKILL)
        self._child.wait()
        while self._open:
            os.close(self._open.pop())
        return ExitReport(Ending.STOPPED)


class BareSandbox(LocalSandbox):
    def start(self, program: Program, limits: Limits) -> Process:
        return BareProcess(program, self._search_path)

    def build(self, source: Source) -> Program:
        self._search_path = toolchains.find(RUNTIMES["python"], self.options).search_path
        return super().build(source)


def fixtures(program: Program) -> list[Fixture]:
    seats = [Contestant("trivial", program)] * 2
    return [Fixture(seats, Deal.from_seed(1, number)) for number in range(GAMES_PER_ROUND)]


def games_a_second(sandbox: Sandbox, program: Program) -> float:
    started = time.perf_counter()
    for fixture in fixtures(program):
        record = play_game(sandbox, fixture)
        assert not record.faults, record.faults
    seconds = time.perf_counter() - started
    if sandbox.name == "docker":
        time.sleep(0.3)  # for any cold containers to go
    return GAMES_PER_ROUND / seconds


def turns_a_second(sandbox: Sandbox, program: Program, *, stopping: bool) -> float:
    """Two bots answer in turn, with no game, whose noise would drown the cost of stopping."""
    with ExitStack() as cleanup:
        seats = [BotPlayer(sandbox.start(program, Limits()), Clock()) for _ in range(2)]
        for seat in seats:
            cleanup.callback(seat.close)
            seat.greet({"type": "start"})
            seat.await_ready()

        def take_a_turn_each() -> int:
            for seat in seats:
                seat.decide({"type": "decide", "id": 1, "legal": ["end"], "bank_ms": 5000})
                if stopping:
                    seat.pause()
            return len(seats)

        return per_second(take_a_turn_each, time.perf_counter, SECONDS_OF_TURNS)


def seconds_to_stop(sandbox: Sandbox, program: Program) -> float:
    turns = partial(turns_a_second, sandbox, program)
    ways = {"stopped": partial(turns, stopping=True), "free": partial(turns, stopping=False)}
    rate = take_turns(ways, ROUNDS)
    return 1 / rate["stopped"] - 1 / rate["free"]


def measure() -> tuple[dict[str, float], float]:
    """Games a second by set-up, and the seconds that stopping adds to a turn."""
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))

        def source(name: str) -> Source:
            (folder / name).mkdir()
            first_line = "import numpy\n" if name in (NUMPY, BARE_NUMPY) else ""
            (folder / name / "main.py").write_text(first_line + BOT)
            return Source(folder / name, "python", "main.py")

        options = Options.from_environment(cache=folder / "cache")
        set_ups: dict[str, Sandbox] = {
            BARE: BareSandbox(options),
            WARM: DockerSandbox(options, print),
            BARE_NUMPY: BareSandbox(options),
            NUMPY: DockerSandbox(options),
            TUNNELLED: DockerSandbox(options, tunnelled=True),
            LOCAL: LocalSandbox(options),
            COLD: DockerSandbox(dataclasses.replace(options, pool_size=0)),
        }
        programs = {
            name: cleanup.enter_context(box).build(source(name)) for name, box in set_ups.items()
        }
        turns = {name: partial(games_a_second, set_ups[name], programs[name]) for name in set_ups}
        take_turns(turns, 1)  # warms them
        return take_turns(turns, ROUNDS), seconds_to_stop(set_ups[WARM], programs[WARM])


def ratios(rate: dict[str, float]) -> Iterator[Ratio]:
    yield Ratio(WARM, rate[WARM], BARE, rate[BARE], 1.3)
    yield Ratio(NUMPY, rate[NUMPY], BARE_NUMPY, rate[BARE_NUMPY], 3)
    yield Ratio(WARM, rate[WARM], COLD, rate[COLD], 5)


def main() -> None:
    rate, stopping = measure()
    others = [Ratio(name, rate[name], BARE, rate[BARE]) for name in (TUNNELLED, LOCAL)]
    print_ratios([*ratios(rate), *others])
    print(f"\nStopping a bot in Docker, and waking it, adds {stopping * 1e6:.0f} µs to a turn.")


if __name__ == "__main__":
    main()
