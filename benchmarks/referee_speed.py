"""Decisions between random bots, here and in a peer: `python -m benchmarks.referee_speed`.

Ours are processes in Docker, started for every game. The peer's are functions in its own process.
It plays other games: the fastest of three small ones counts.
"""

import random
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import kaggle_environments

from arena import contestants
from arena.deals import Deal
from arena.players.bot import Contestant
from arena.referee import Fixture, play_game
from sandbox.choice import open_sandbox
from sandbox.interface import Sandbox
from sandbox.options import Options

from .ratios import Ratio, per_second, print_ratios, take_turns

ROUNDS = 5
SECONDS_A_TURN = 1.5
PEER_GAMES = {"rps": lambda *_: random.randrange(3), "connectx": "random", "mab": "random"}


def ours(sandbox: Sandbox, bot: Contestant) -> int:
    record = play_game(sandbox, Fixture([bot, bot], Deal.fresh()))
    assert not record.faults, record.faults
    return len(record.replay.moves)


def peer(environment: Any, agent: object) -> int:
    steps = environment.run([agent, agent])
    assert all(seat.status == "DONE" for seat in steps[-1])
    return sum(seat.status == "ACTIVE" for step in steps for seat in step)


def ratios() -> Iterator[Ratio]:
    games = {
        name: partial(peer, kaggle_environments.make(name), agent)
        for name, agent in PEER_GAMES.items()
    }
    with (
        tempfile.TemporaryDirectory() as cache,
        open_sandbox("docker", Options.from_environment(Path(cache))) as sandbox,
    ):
        games["ours"] = partial(ours, sandbox, contestants.load(sandbox, "house:random", "civ"))
        games["ours"]()  # warms its containers
        turns = {
            name: partial(per_second, game, time.perf_counter, SECONDS_A_TURN)
            for name, game in games.items()
        }
        rate = take_turns(turns, ROUNDS)
    best = max(PEER_GAMES, key=rate.__getitem__)
    against = f"kaggle-environments' `{best}`, unsandboxed"
    yield Ratio("Decisions of two random bots in Docker", rate["ours"], against, rate[best], 4)


if __name__ == "__main__":
    print_ratios(ratios())
