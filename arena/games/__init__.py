"""Finds a game for Hegemon itself, which runs no code of a game's folder outside the sandbox."""

from pathlib import Path

from hegemon_kit import games
from hegemon_kit.folders import DECLARATIONS, GAME_FILE
from hegemon_kit.game import Game


def find_game(game: str) -> type[Game]:
    """As the kit's, but a game.py gives a stand-in. Raises GameError or SandboxError."""
    if not games.is_name(game) and has_python_rules(folder := games.folder_of(game)):
        from .stand_in import stand_in_for  # only now, as most commands never need it

        return stand_in_for(folder)
    return games.find_game(game)


def has_python_rules(folder: str | Path) -> bool:
    return Path(folder, GAME_FILE).is_file() and not Path(folder, DECLARATIONS).is_file()
