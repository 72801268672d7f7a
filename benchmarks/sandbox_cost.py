"""What the sandbox costs: `python -m benchmarks.sandbox_cost [--rounds N]`.

Two trivial Python bots play whole games through the real referee, in one job. The set-ups take
turns at the same few deals, round after round, so that a change in load touches all alike.
"""

import argparse
import dataclasses
import os
import signal
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path

from arena.deals import Deal
from arena.referee import Contestant, Fixture, play_game
from sandbox import RUNTIMES, Ending, ExitReport, Limits, Options, Process, Program, Sandbox, Source
from sandbox.containers import DockerSandbox
from sandbox.local import LocalSandbox, toolchains

GAMES_PER_ROUND = 5
BARE, WARM, UNPAUSED = "bare subprocesses", "Docker", "Docker, bots never stopped"
COLD = "Docker, a new container for each seat and game"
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


def time_games(sandbox: Sandbox, program: Program) -> tuple[float, float]:
    """Seconds for a game, and how often in one the turn passes to the other bot."""
    seats, turns = [Contestant("trivial", program)] * 2, 0
    started = time.perf_counter()
    for number in range(GAMES_PER_ROUND):
        record = play_game(sandbox, Fixture(seats, Deal.from_seed(1, number)))
        assert not record.faults, record.faults
        turns += len(list(groupby(move.seat for move in record.replay.moves)))
    return (time.perf_counter() - started) / GAMES_PER_ROUND, turns / GAMES_PER_ROUND


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds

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
            "Docker, over the attach stream": DockerSandbox(options, tunnelled=True),
            "local": LocalSandbox(options),
            COLD: DockerSandbox(dataclasses.replace(options, pool_size=0)),
        }
        programs = {name: cleanup.enter_context(box).build(source) for name, box in set_ups.items()}
        seconds: dict[str, list[float]] = {name: [] for name in set_ups}
        for _ in range(rounds + 1):
            for name, sandbox in set_ups.items():
                taken, turns = time_games(sandbox, programs[name])
                seconds[name].append(taken)
            time.sleep(0.5)  # for the cold containers to go

    game = {name: statistics.median(times[1:]) for name, times in seconds.items()}  # 0 warms up
    print(f"{'':48}{'ms a game':>10}{'speed':>8}")
    for name, taken in game.items():
        print(f"{name:48}{taken * 1000:10.1f}{game[BARE] / taken:8.2f}")
    print(f"Warm containers are {game[COLD] / game[WARM]:.1f} times as fast as new ones.")
    stopping = (game[WARM] - game[UNPAUSED]) / turns
    print(f"Stopping a bot costs {stopping * 1e6:.0f} µs a turn, at {turns:.0f} turns.")


if __name__ == "__main__":
    main()
