"""Finds a game: a bundled one by its name, a library's as FAMILY:NAME, or any other by its folder.

A family is a module in engine/ with `find(name)` and `playable()`. See docs/architecture.md.
"""

import os
import sys
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from types import ModuleType

from .folders import DECLARATIONS, GAME_FILE, game_in, load_game, package_at
from .game import Game
from .rules import GameError

DEFAULT_GAME = "civ"
_KIT = os.path.dirname(os.path.realpath(__file__))
IN_A_BOTS_KIT = os.path.join(_KIT, "bundled")
BUNDLED = IN_A_BOTS_KIT if os.path.isdir(IN_A_BOTS_KIT) else f"{os.path.dirname(_KIT)}/engine"

_entries = sorted(name for name in os.listdir(BUNDLED) if name[0].isalpha())
GAMES = sorted(
    (name for name in _entries if os.path.isfile(f"{BUNDLED}/{name}/{GAME_FILE}")),
    key=lambda name: name != DEFAULT_GAME,
)
FAMILIES = [name.removesuffix(".py") for name in _entries if name not in GAMES]


def is_name(game: str) -> bool:
    """If not, it is a folder. A name selects only installed code, so it may come from anyone."""
    return game in GAMES or game.startswith(tuple(f"{family}:" for family in FAMILIES))


def named_games() -> dict[str, type[Game]]:
    games = {name: find_game(name) for name in GAMES}
    for family in FAMILIES:
        games |= bundled_module(family).playable()
    return games


def find_game(game: str) -> type[Game]:
    """This runs a folder's code, so a `game` from a replay or a visitor must pass `is_name`."""
    if game in GAMES:
        return _bundled(game)
    if is_name(game):
        family, name = game.split(":", 1)
        found: type[Game] = bundled_module(family).find(name)
        return found
    return load_game(folder_of(game))


def folder_of(game: str) -> str:
    """As a full path. Raises GameError."""
    if os.path.basename(game) in (GAME_FILE, DECLARATIONS):
        game = os.path.dirname(game) or os.curdir
    if not os.path.isdir(game):
        raise GameError(
            f"there is no game {game}. Name a game's folder, or one of: {', '.join(GAMES)}. "
            "OpenSpiel's games are named like openspiel:chess."
        )
    return os.path.abspath(game)


def bundled_module(name: str) -> ModuleType:
    return import_module(f"{_bundled_package()}.{name}")


@cache
def _bundled(game: str) -> type[Game]:
    return game_in(bundled_module(f"{game}.game"))


@cache
def _bundled_package() -> str:
    """It is `engine`, unless that is a bot's own module."""
    found = sys.modules["engine"].__spec__ if "engine" in sys.modules else None
    found = found or PathFinder.find_spec("engine")
    is_ours = found and os.path.dirname(os.path.realpath(found.origin or "")) == BUNDLED
    return "engine" if is_ours else package_at(BUNDLED)
