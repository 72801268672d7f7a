"""Three games of kaggle-environments, here and in its own runner: `python -m benchmarks.kaggle`.

Here the referee and each bot are sandboxed processes, started for every game, and a replay is
made. There the agents are functions in the runner's process. Both play the same seeds with the
same agents, in turns, and each game's moves and rewards must be equal. $HEGEMON_SANDBOX chooses
the sandbox.
"""

import os
import random
import shutil
import tempfile
import time
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import kaggle_environments

from arena import contestants
from arena.deals import Deal
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from sandbox.choice import open_sandbox
from sandbox.interface import Sandbox
from sandbox.options import Options

from .kaggle_game import agents
from .ratios import Ratio, print_ratios

OURS, THEIRS = Path(agents.__file__).parent, Path(kaggle_environments.__file__).parent
# The players, the games to time, and the target
GAMES = {"connectx": (2, 60, 2), "hungry_geese": (4, 15, 1), "halite": (4, 2, 1)}


def lay_out(name: str, players: int, folder: Path) -> tuple[str, Path]:
    """The game and a bot. Of the package, the referee gets only what these rules import.

    All of it would need gigabytes of other packages, and load every game at each start.
    """
    package = folder / "game/referee/kaggle_environments"
    (package / "envs" / name).mkdir(parents=True)
    (package / "__init__.py").touch()
    rules = (f"envs/{name}/{file}" for file in (f"{name}.py", f"{name}.json", "helpers.py"))
    for file in (
        "errors.py",
        "helpers.py",
        "utils.py",
        "schemas.json",
        "status_codes.json",
        *rules,
    ):
        if (THEIRS / file).exists():
            shutil.copy(THEIRS / file, package / file)
    shutil.copy(OURS / "referee.py", package.parent / "main.py")
    if name == "halite":
        (package.parent / "requirements.txt").write_text("jsonschema\nnumpy\n")
    (folder / "game/game.toml").write_text(
        f'name = "{name}"\ntable_sizes = [{players}]\nreferee = "referee"\nrandom_bot = false\n'
        f'[defaults]\ngame = "{name}"\nvariety = 0\n'
    )
    (bot := folder / "bot").mkdir()
    shutil.copy(OURS / "bot.py", bot / "main.py")
    (bot / "agent.py").write_text(f"{(OURS / 'agents.py').read_text()}\nagent = {name}\n")
    return str(folder / "game"), bot


def moves_in(steps: Any) -> list[object]:
    seats = (zip(before, after, strict=True) for before, after in pairwise(steps))
    return [after.action for before, after in chain(*seats) if before.status == "ACTIVE"]


def compare(sandbox: Sandbox, name: str, folder: Path) -> Ratio:
    players, games, target = GAMES[name]
    game, source = lay_out(name, players, folder)
    seats = [contestants.load(sandbox, source, game)] * players
    steps, our_seconds, their_seconds = 0, 0.0, 0.0
    for number in range(-1, games):  # The first warms the sandboxes.
        started = time.perf_counter()
        conditions = Conditions(game, options={"variety": number})
        replay = play_game(sandbox, Fixture(seats, Deal.fresh(), conditions)).replay
        ours = time.perf_counter() - started

        seed = int(replay.setup["seed"][:7], 16)
        environment = kaggle_environments.make(name, {"randomSeed": seed, "variety": number})
        random.seed(seed)
        started = time.perf_counter()
        _, *states = environment.run([getattr(agents, name)] * players)
        theirs = time.perf_counter() - started

        assert not replay.forfeits, replay.forfeits
        assert [move.action for move in replay.moves] == moves_in(environment.steps), (name, seed)
        assert replay.result["scores"] == [seat.reward for seat in states[-1]], (name, seed)
        if number >= 0:
            steps += len(states)
            our_seconds += ours
            their_seconds += theirs
    what = f"Steps of `{name}`, in {games} games of {steps / games:.0f}"
    return Ratio(what, steps / our_seconds, "its runner", steps / their_seconds, target)


def ratios() -> Iterator[Ratio]:
    kind = os.environ.get("HEGEMON_SANDBOX", "auto")
    with open_sandbox(kind, Options.from_environment()) as sandbox:
        print(sandbox.explanation)
        for name in GAMES:
            with tempfile.TemporaryDirectory() as folder:
                yield compare(sandbox, name, Path(folder))


if __name__ == "__main__":
    print_ratios(ratios())
