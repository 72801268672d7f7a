"""What the sandbox costs: `python -m benchmarks.sandbox_cost`.

Two trivial Python bots play whole games through the real referee, in one job. The set-ups take
turns at the same few deals, round after round, so that a change in load touches all alike.
"""

import dataclasses
import os
import signal
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import groupby
from pathlib import Path

from arena.deals import Deal
from arena.referee import Contestant, Fixture, play_game
from sandbox import RUNTIMES, Ending, ExitReport, Limits, Options, Process, Program, Sandbox, Source
from sandbox.containers import DockerSandbox
from sandbox.local import LocalSandbox, toolchains

from .ratios import Ratio, print_ratios, take_turns

ROUNDS = 11
GAMES_PER_ROUND = 5
BARE = "bare subprocesses"
COLD = "a new container for each seat and game"
WARM = "Games of two trivial bots in Docker"
UNPAUSED = "The same, with bots never stopped"
TUNNELLED = "The same, over the attach stream"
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
            env={"PATH": search_path, "LANG": "C.UTF-8"},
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


class UnpausedSandbox(DockerSandbox):
    def start(self, program: Program, limits: Limits) -> Process:
        process = super().start(program, limits)
        vars(process).update(pause=lambda: None, resume=lambda: None)
        return process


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


def turns_a_game(sandbox: Sandbox, program: Program) -> float:
    """How often the move passes to the other bot."""
    games = (play_game(sandbox, fixture).replay.moves for fixture in fixtures(program))
    return statistics.mean(len(list(groupby(move.seat for move in moves))) for moves in games)


def measure() -> tuple[dict[str, float], float]:
    """Games a second by set-up, and turns a game."""
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        (folder / "bot").mkdir()
        (folder / "bot/main.py").write_text(BOT)
        source = Source(folder / "bot", "python", "main.py")
        options = Options.from_environment(cache=folder / "cache")
        set_ups: dict[str, Sandbox] = {
            BARE: BareSandbox(options),
            WARM: DockerSandbox(options, print),
            UNPAUSED: UnpausedSandbox(options),
            TUNNELLED: DockerSandbox(options, tunnelled=True),
            LOCAL: LocalSandbox(options),
            COLD: DockerSandbox(dataclasses.replace(options, pool_size=0)),
        }
        programs = {name: cleanup.enter_context(box).build(source) for name, box in set_ups.items()}
        turns = {name: partial(games_a_second, set_ups[name], programs[name]) for name in set_ups}
        take_turns(turns, 1)  # warms them
        return take_turns(turns, ROUNDS), turns_a_game(set_ups[BARE], programs[BARE])


def ratios(rate: dict[str, float]) -> Iterator[Ratio]:
    yield Ratio(WARM, rate[WARM], BARE, rate[BARE], 0.75)
    yield Ratio(WARM, rate[WARM], COLD, rate[COLD], 5)


def main() -> None:
    rate, turns = measure()
    others = [Ratio(name, rate[name], BARE, rate[BARE]) for name in (UNPAUSED, TUNNELLED, LOCAL)]
    print_ratios([*ratios(rate), *others])
    stopping = (1 / rate[WARM] - 1 / rate[UNPAUSED]) / turns
    print(f"\nStopping a bot costs {stopping * 1e6:.0f} µs a turn, at {turns:.0f} turns a game.")


if __name__ == "__main__":
    main()
