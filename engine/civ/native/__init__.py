"""The model in C, as Python calls it. It is compiled when it is first wanted."""

import os
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any

from ..cards import AGES, NO_CARDS, TABLES
from ..position import Position

if TYPE_CHECKING:
    from .episodes import Episode

POLICIES = ("random", "greedy", "tactician")
_HERE = os.path.dirname(__file__)
_BESIDE = os.path.join(_HERE, "model.so")  # where a bot's copy of the kit has it
_SEATS, _CARDS = max(TABLES), sum(map(sum, AGES))
_STEPS = ("discard", "scrap", "recall", "take", "give", "keep", "pick")
_VERB_OF_STEP = {step: number for number, step in enumerate(_STEPS, start=3)}  # as in civ.h


def playouts(game: Position, count: int, seed: int, policy: str) -> list[float] | None:
    """None if there is no compiled model."""
    if (model := library()) is None:
        return None
    from ctypes import byref, c_double, c_uint64

    scores, chooser = (c_double * _SEATS)(), getattr(model, f"civ_{policy}_policy")
    model.civ_playouts(as_struct(game), count, chooser, byref(c_uint64(seed)), scores)
    return scores[: game.players]


def episode(game: Position, seat: int, policies: Sequence[str], seed: int) -> "Episode | None":
    """None if the model cannot play this game."""
    from .episodes import Episode

    model = None if game.draft else library()
    return model and Episode(model, as_struct(game), seat, policies, seed)


def as_struct(game: Position) -> bytes:
    """The position as a CivGame of civ.h."""
    absent = (NO_CARDS,) * (_SEATS - game.players)
    packets, centre = game.draft or ((NO_CARDS,) * game.players, NO_CARDS)
    piles = chain(
        *(game.hands, absent, game.areas, absent, game.embargoes, absent),
        *(game.democracies, absent, [game.discard], packets, absent, [centre]),
    )
    plays = game.pending.count("play")
    steps = len(game.pending) - plays
    numbers = (
        *(game.players, game.seat, game.round, game.hand_limit),
        *(_VERB_OF_STEP[game.pending[0]] if steps else 0, steps, plays, game.give_to or 0),
        *map(_as_bits, (game.used_permanent, game.used_discard, game.forfeited)),
    )
    ranks = bytes(game.result.ranks if game.result else ()).ljust(_SEATS, b"\0")
    deck = bytes((game.drawn, len(game.deck))) + bytes(game.deck).ljust(_CARDS, b"\0")
    return bytes(chain(*piles, numbers)) + ranks + deck


def _as_bits(numbers: Any) -> int:
    return sum(1 << number for number in numbers)


def files_for_bots() -> dict[str, str]:
    """What `playouts` needs in a sandbox, which has no compiler: by path in the game's folder."""
    bots = [f"bots/{name}/main.py" for name in POLICIES[1:]]  # should the library not load there
    files = {path: os.path.join(_HERE, os.pardir, path) for path in bots}
    return files | ({"native/model.so": path} if (path := _compiled()) else {})


@cache
def library() -> Any:
    import ctypes  # only now, as it would slow every bot's start

    try:
        return ctypes.CDLL(path) if (path := _compiled()) else None
    except OSError:  # it was compiled on another kind of machine
        return None


def _compiled() -> str | None:
    if os.path.exists(_BESIDE):
        return _BESIDE
    from .compiling import compiled_library

    return compiled_library()
