"""CIV's model in C.

python -m benchmarks.native [speed | agreement | starters] [--games N]

Playouts are games for two, from the deal to the end, in processor time. The agreement is checked at
every decision, with a third of the games at each table size. The starters play in Docker.
"""

import argparse
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from ctypes import byref, c_double, c_int64, c_uint64
from functools import partial
from pathlib import Path
from random import Random

import pyspiel

from arena import contestants
from arena.cores import available_cores
from arena.series import LocalSeries
from arena.starters import search_starters, write_starter
from engine.civ import native
from engine.civ.game import Civ
from hegemon_kit import playouts
from sandbox.choice import open_sandbox
from sandbox.options import Options
from tests.engine.civ.native import play_side_by_side

from . import house
from .engine_speed import ROUNDS, SECONDS_A_TURN
from .ratios import Ratio, per_second, print_ratios, take_turns

BATCH = 100
chance = Random(0)
STARTS = [Civ(2, Civ.new_setup(2, chance.shuffle)) for _ in range(50)]


def python_playout() -> int:
    game = chance.choice(STARTS).copy()
    while game.result is None:
        game.apply(chance.choice(game.legal()))
    return 1


def kit_playouts(policy: str) -> int:
    playouts(chance.choice(STARTS), BATCH, policy=policy)
    return BATCH


def native_steps() -> int:
    model, seed = native.library(), byref(c_uint64(chance.getrandbits(64)))
    model.civ_playouts.restype = c_int64
    start = native.as_struct(chance.choice(STARTS))
    return int(model.civ_playouts(start, BATCH, model.civ_random_policy, seed, (c_double * 4)()))


def hearts_steps(dealt: pyspiel.State, moves: int) -> int:
    """A search of one simulation is the only way to its rollouts in C++."""
    evaluator = pyspiel.RandomRolloutEvaluator(BATCH, chance.getrandbits(31))
    pyspiel.MCTSBot(dealt.get_game(), evaluator, 2, 1, 100, False, 0, False).mcts_search(dealt)
    return BATCH * moves


def dealt_hearts() -> tuple[pyspiel.State, int]:
    """A position after the deal, and the number of moves in every game from there."""
    state = pyspiel.load_game("hearts").new_initial_state()
    while state.is_chance_node():
        state.apply_action(chance.choice(state.legal_actions()))
    end = state.clone()
    while not end.is_terminal():
        end.apply_action(chance.choice(end.legal_actions()))
    return state, len(end.history()) - len(state.history())


def ratios() -> Iterator[Ratio]:
    works: dict[str, Callable[[], int]] = {
        "python": python_playout,
        "random": partial(kit_playouts, "random"),
        "tactician": partial(kit_playouts, "tactician"),
        "steps": native_steps,
        "hearts": partial(hearts_steps, *dealt_hearts()),
    }
    native.library()  # compiled before the clock starts
    timed = {
        name: partial(per_second, work, time.process_time, SECONDS_A_TURN)
        for name, work in works.items()
    }
    rate = take_turns(timed, ROUNDS)
    loop = "a random loop in Python", rate["python"]
    yield Ratio("Random games by `playouts`", rate["random"], *loop, 50)
    yield Ratio("Games by `playouts`, as the tactician", rate["tactician"], *loop)
    yield Ratio(
        "Steps in C", rate["steps"], "OpenSpiel's rollouts in C++, hearts", rate["hearts"], 2
    )


def _agreed(seed: int) -> tuple[str, int]:
    game = play_side_by_side(2 + seed % 3, seed)
    return game.result.reason, len(game.history)


def check_agreement(games: int) -> None:
    with ProcessPoolExecutor(available_cores()) as pool:
        played = list(pool.map(_agreed, range(games), chunksize=500))
    endings = Counter(str(reason) for reason, _ in played)
    print(f"{games:,} games and {sum(moves for _, moves in played):,} decisions agree: {endings}")


def play_starters(games: int) -> None:
    options = Options.from_environment()
    with open_sandbox("auto", options) as sandbox, tempfile.TemporaryDirectory() as folder:
        series = LocalSeries(sandbox, options, available_cores())
        tactician = contestants.load(sandbox, "house:tactician", "civ")
        for language in search_starters("civ"):
            write_starter(language, Path(folder, language), "civ", search=True)
            starter = contestants.load(sandbox, Path(folder, language), "civ")
            print(house.contest(series, [starter, tactician], games), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="?", choices=["speed", "agreement", "starters"])
    parser.add_argument("--games", type=int)
    asked = parser.parse_args()
    if asked.what == "agreement":
        check_agreement(asked.games or 100_000)
    elif asked.what == "starters":
        play_starters(asked.games or 100)
    else:
        print_ratios(ratios())


if __name__ == "__main__":
    main()
