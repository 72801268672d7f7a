"""Random play in the engine and in its peers: `python -m benchmarks.engine_speed`.

Each plays whole games, dealing included, choosing among the legal actions at every step. The
peers play other card games. OpenSpiel's chance nodes take time but are not counted as steps.

Times are processor time. Compiled with mypyc, the engine was 1.4 times as fast. That build is not
shipped: it cannot copy a game, it needs a C compiler, and bots run on another version of Python.
"""

import time
from collections.abc import Iterator
from functools import partial
from random import Random

import pyspiel
import rlcard

from engine.civ.game import Civ

from .ratios import Ratio, per_second, print_ratios, take_turns

ROUNDS = 7
SECONDS_A_TURN = 0.3

chance = Random(0)


def civ(with_views: bool) -> int:
    game, steps = Civ(2, Civ.new_setup(2, chance.shuffle)), 0
    while game.result is None:
        if with_views:
            game.view(game.seat)
        game.apply(chance.choice(game.legal()))
        steps += 1
    return steps


def uno(env: rlcard.envs.Env) -> int:
    (state, _), steps = env.reset(), 0
    while not env.is_over():
        state, _ = env.step(chance.choice(list(state["legal_actions"])))
        steps += 1
    return steps


def open_spiel(game: pyspiel.Game) -> int:
    state, steps = game.new_initial_state(), 0
    while not state.is_terminal():
        steps += not state.is_chance_node()
        state.apply_action(chance.choice(state.legal_actions()))
    return steps


def ratios() -> Iterator[Ratio]:
    games = {
        "plain": partial(civ, with_views=False),
        "views": partial(civ, with_views=True),
        "uno": partial(uno, rlcard.make("uno", {"seed": 0})),
        "gin rummy": partial(open_spiel, pyspiel.load_game("gin_rummy")),
        "hearts": partial(open_spiel, pyspiel.load_game("hearts")),
    }
    turns = {
        name: partial(per_second, game, time.process_time, SECONDS_A_TURN)
        for name, game in games.items()
    }
    rate = take_turns(turns, ROUNDS)
    yield Ratio("Engine steps", rate["plain"], "RLCard's UNO", rate["uno"], 10)
    yield Ratio("Engine steps, each with a view", rate["views"], "RLCard's UNO", rate["uno"], 2)
    for name in ("gin rummy", "hearts"):
        yield Ratio("Engine steps", rate["plain"], f"OpenSpiel's {name}", rate[name])


if __name__ == "__main__":
    print_ratios(ratios())
