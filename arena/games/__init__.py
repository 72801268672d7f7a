"""Finds a game for Hegemon itself, which runs no code of a game's folder outside the sandbox."""

import json
from collections.abc import Mapping
from pathlib import Path

from hegemon_kit import games
from hegemon_kit.folders import DECLARATIONS, GAME_FILE
from hegemon_kit.game import Game
from hegemon_kit.rules import Json


def find_game(game: str) -> type[Game]:
    """As the kit's, but a game.py gives a stand-in. Raises GameError or SandboxError."""
    if not games.is_name(game) and has_python_rules(folder := games.folder_of(game)):
        from .stand_in import stand_in_for  # only now, as most commands never need it

        return stand_in_for(folder)
    return games.find_game(game)


def has_python_rules(folder: str | Path) -> bool:
    return Path(folder, GAME_FILE).is_file() and not Path(folder, DECLARATIONS).is_file()


def typed_options(rules: type[Game], written: Mapping[str, str]) -> Json:
    """From the text that a person gave for each."""
    return {
        key: text if isinstance(rules.defaults.get(key), str) else _as_value(text)
        for key, text in written.items()
    }


def _as_value(text: str) -> object:
    try:
        return json.loads(text.lower() if text.isalpha() else text, parse_constant=str)
    except ValueError:
        return text
