"""Refuses a game that says that it has no secrets, and has one."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from arena.games import find_game
from arena.games.examinations import HIDDEN_CHANCE, hides_chance
from arena.games.stand_in import run_with
from hegemon_kit.games import is_name
from hegemon_kit.rules import GameError, Json

from .publishing import predates_public_files

_A_GLANCE = 60, 1.0  # moves and seconds
_FAIR: set[str] = set()


def require_fair(game: str, players: int, options: Json) -> None:
    """A quick look, once in each process. Raises GameError."""
    if is_name(game) or (case := repr((game, players, options))) in _FAIR:
        return
    if not predates_public_files(game) and has_hidden_chance(game, [players], options, *_A_GLANCE):
        raise GameError(HIDDEN_CHANCE)
    _FAIR.add(case)


def has_hidden_chance(
    game: str, sizes: Iterable[int], options: Json, moves: int = 500, seconds: float = 5
) -> bool:
    """An error in the game is left for real play, or `hegemon game check`, to name."""
    hides = partial(run_with, rules := find_game(game), hides_chance)
    with suppress(GameError):
        return rules.perfect_information and any(
            hides(players, options, moves, seconds) for players in sizes
        )
    return False
