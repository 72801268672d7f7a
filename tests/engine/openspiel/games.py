"""Helpers for the tests of OpenSpiel's games."""

import sys
from random import Random

import pytest

from arena.deals import Deal
from arena.replays.format import Participant
from arena.replays.replay import Replay
from engine import openspiel
from hegemon_kit.games import find_game
from hegemon_kit.playthrough import Move

pyspiel = pytest.importorskip("pyspiel")

NAMES = [name.removeprefix(openspiel.PREFIX) for name in openspiel.playable()]


def rules_of(name):
    return find_game(openspiel.PREFIX + name)


def setup_of(name, seed=0, players=None, **options):
    rules = rules_of(name)
    players = players or rules.table_sizes[0]
    return players, Deal.from_seed(seed, 0).setup(rules, players, options)


def start(name, seed=0, players=None, **options):
    return rules_of(name)(*setup_of(name, seed, players, **options))


def play(game, *names):
    for name in names:
        game.apply(game.legal()[game.view(game.seat)["names"].index(name)])
    return game


def random_replay(name, seed=0, players=None, **options):
    players, setup = setup_of(name, seed, players, **options)
    game, random, moves = rules_of(name)(players, setup), Random(seed), []
    while game.result is None:
        moves.append(Move(game.seat, game.example(game.seat, random), 10.25, 5000))
        game.apply(moves[-1].action)
    seats = [Participant(f"bot{seat}", seat) for seat in range(players)]
    result = game.result.to_json()
    return Replay(game.name, seats, setup, moves, [], result, record=game.replay_record())


def uninstall(monkeypatch):
    """From here on, importing OpenSpiel fails."""
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    for name in ("adapter", "catalogue", "probe"):
        monkeypatch.delitem(sys.modules, f"engine.openspiel.{name}")
