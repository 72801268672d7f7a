"""The model in C, beside the Python engine. The benchmarks use this too."""

import ctypes
from ctypes import byref, c_uint64, create_string_buffer
from functools import cache
from random import Random

from engine.civ import native
from engine.civ.actions import ACTIONS
from engine.civ.game import Civ
from tests.services import missing

_MAX_ACTIONS = 80


class Action(ctypes.Structure):
    _fields_ = [("bytes", ctypes.c_uint32)]


@cache
def model():
    library = native.library() or missing("cc is not on PATH; it comes with build-essential")
    own = ctypes.CDLL(library._name)
    own.civ_name.restype, own.civ_tactician_policy.restype = ctypes.c_char_p, Action
    return own


@cache
def _name(number):
    return model().civ_name(Action(number), create_string_buffer(32)).decode()


def legal(struct):
    actions = (ctypes.c_uint32 * _MAX_ACTIONS)()
    return {
        _name(number): Action(number) for number in actions[: model().civ_legal(struct, actions)]
    }


def tactician(game, seed):
    return _name(model().civ_tactician_policy(native.as_struct(game), byref(c_uint64(seed))).bytes)


def play_side_by_side(players, seed, visit=lambda game: None):
    """Fails unless both have the same actions and the same position at every decision.

    Seeds vary the draft, forfeits, and how often turns end early, so that all endings are met.
    """
    random = Random(seed)
    game = Civ(players, Civ.new_setup(players, random.shuffle, {"draft": seed % 4 == 3}))
    if players > 2 and seed % 5 == 4:
        game.forfeit(random.randrange(players))
    struct, haste = create_string_buffer(native.as_struct(game)), random.choice([0, 0.6, 0.9])
    while True:
        actions = legal(struct)
        assert tuple(actions) == game.legal(), (seed, game.history)
        assert struct.raw[:-1] == native.as_struct(game), (seed, game.history)
        if game.result:
            return game
        visit(game)
        name = _choose(game, random, haste)
        game.apply(name)
        model().civ_apply(struct, actions[name])


def _choose(game, random, haste):
    """Haste builds large domains and leaves them alone, which reaches the rare effects."""
    names = game.legal()
    if random.random() >= haste:
        return random.choice(names)
    if names[0].startswith("play"):
        return max(names, key=lambda name: game.areas[game.seat][ACTIONS[name].domain])
    if game.pending:
        return random.choice(names)
    return random.choice([name for name in names if name == "end" or ACTIONS[name].effect])
