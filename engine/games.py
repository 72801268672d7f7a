"""Finds a game: a bundled one or OpenSpiel's by its name, or any other by its folder."""

import os
from collections import UserDict
from importlib import import_module
from typing import Any

from . import openspiel
from .folders import GAME_FILE, game_in, load_game
from .game import Game, GameError

DEFAULT_GAME = "civ"
_HERE = os.path.dirname(__file__)


class _Bundled(UserDict[str, Any]):
    """Every folder here that has a game.py. Each is loaded when it is first wanted."""

    def __getitem__(self, name: str) -> type[Game]:
        if self.data[name] is None:
            folder = os.path.join(_HERE, name)
            if os.path.exists(os.path.join(folder, "__init__.py")):  # programs import it too
                self.data[name] = game_in(import_module(f"{__package__}.{name}.game"))
            else:
                self.data[name] = load_game(folder)
        game: type[Game] = self.data[name]
        return game


_names = [name for name in os.listdir(_HERE) if os.path.isfile(f"{_HERE}/{name}/{GAME_FILE}")]
GAMES = _Bundled(dict.fromkeys(sorted(_names, key=lambda name: (name != DEFAULT_GAME, name))))


def is_name(game: str) -> bool:
    """If not, it is a folder. A name selects only installed code, so it may come from anyone."""
    return game in GAMES or game.startswith(openspiel.PREFIX)


def named_games() -> dict[str, type[Game]]:
    return {**GAMES, **openspiel.playable()}


def find_game(game: str) -> type[Game]:
    """This runs a folder's code, so a `game` from a replay or a visitor must pass `is_name`."""
    if game in GAMES:
        return GAMES[game]
    if game.startswith(openspiel.PREFIX):
        return openspiel.find(game)
    if os.path.basename(game) == GAME_FILE:
        game = os.path.dirname(game) or os.curdir
    if not os.path.isdir(game):
        known = ", ".join(GAMES)
        raise GameError(
            f"there is no game {game}. Name a game's folder, or one of: {known}. "
            f"OpenSpiel's games are named like {openspiel.PREFIX}chess."
        )
    return load_game(os.path.abspath(game))
