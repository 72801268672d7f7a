"""Python games in the sandbox: `python -m benchmarks.folder_games [FOLDER PLAYERS]`.

A big game is compared with a bare loop that has no sandbox, clock, check or replay. That writes
each seat's view and example as JSON to the same bots, in plain subprocesses, and then reads their
answers, so they all think at once. A small game is compared with itself as a bundled game, which
runs in Hegemon's own process. $HEGEMON_SANDBOX chooses the sandbox.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from arena import contestants, house
from arena.deals import Deal
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from hegemon_kit.games import BUNDLED, find_game
from hegemon_kit.playthrough import Playthrough
from sandbox.choice import open_sandbox
from sandbox.interface import Sandbox
from sandbox.options import Options

from .ratios import Ratio, print_ratios

HERE = Path(__file__).with_name("big_games")
BIG = [(HERE / "quarry", 2), (HERE / "quarry", 4), (HERE / "armies", 4), (f"{BUNDLED}/hives", 4)]
BOT = "house:random"
TURNS = 5


def bare_game(game: str, players: int) -> None:
    rules, random = find_game(game), Random(0)
    played: Any = rules(players, Deal.fresh().setup(rules, players))
    command = [sys.executable, "-S", str(house.house_bots(game)["random"].source / "main.py")]
    environment = os.environ | {"PYTHONPATH": str(Path(BUNDLED).parent)}
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    bots: list[Any] = [subprocess.Popen(command, env=environment, **pipes) for _ in range(players)]

    def send(seat: int, message: object) -> None:
        bots[seat].stdin.write(json.dumps(message, separators=(",", ":")).encode() + b"\n")
        bots[seat].stdin.flush()

    for seat in range(players):
        send(seat, Playthrough(played).greeting(seat))
    for bot in bots:
        bot.stdout.readline()
    played.random.unlock()
    asked = {"type": "decide", "id": 0, "events": [], "legal": None, "bank_ms": 0}
    while played.result is None:
        for seat in (movers := list(played.movers())):
            send(seat, asked | {"view": played.view(seat), "example": played.example(seat, random)})
        played.resolve(
            {seat: json.loads(bots[seat].stdout.readline())["action"] for seat in movers}
        )
    for bot in bots:
        bot.communicate()


def ours(sandbox: Sandbox, game: str, players: int) -> Callable[[], None]:
    seats = [contestants.load(sandbox, BOT, game)] * players

    def play() -> None:
        assert not play_game(sandbox, Fixture(seats, Deal.fresh(), Conditions(game))).faults

    return play


def rates(first: Callable[[], None], second: Callable[[], None], games: int) -> list[float]:
    """Of each, in games a second. They take turns, and the first turn only warms them."""
    seconds: list[list[float]] = [[], []]
    for _ in range(TURNS + 1):
        for play, times in zip((first, second), seconds, strict=True):
            started = time.perf_counter()
            for _ in range(games):
                play()
            times.append(time.perf_counter() - started)
    return [games / median(times[1:]) for times in seconds]


def big(sandbox: Sandbox, game: str, players: int) -> Ratio:
    own, bare = rates(ours(sandbox, game, players), lambda: bare_game(game, players), games=1)
    return Ratio(f"Games of `{Path(game).name}` for {players}", own, "a bare loop", bare, 0.8)


def ratios() -> Iterator[Ratio]:
    kind = os.environ.get("HEGEMON_SANDBOX", "auto")
    with open_sandbox(kind, Options.from_environment()) as sandbox:
        if sys.argv[2:]:
            yield big(sandbox, str(Path(sys.argv[1]).resolve()), int(sys.argv[2]))
            return
        for name in ("connect_four", "liars_dice"):
            folder, bundled = rates(
                ours(sandbox, f"{BUNDLED}/{name}", 2), ours(sandbox, name, 2), 30
            )
            yield Ratio(f"Games of `{name}` as a folder", folder, "in one process", bundled, 0.8)
        for game, players in BIG:
            yield big(sandbox, str(game), players)


if __name__ == "__main__":
    print_ratios(ratios())
