"""A game is a folder with a game.py or a game.toml. This loads one."""

import os
import re
import sys
from functools import cache
from importlib import import_module
from itertools import count
from types import FunctionType, ModuleType

from . import narration, rounds
from .game import Game, explain_error
from .rules import GameError
from .traits import MAX_PLAYERS

GAME_FILE, DECLARATIONS = "game.py", "game.toml"
PRIVATE_FOLDERS = ("bots", "data", "review")
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,39}")
_numbers = count(1)


@cache
def load_game(folder: str) -> type[Game]:
    """Runs the folder's game.py, if it has one. Raises GameError."""
    if os.path.isfile(os.path.join(folder, DECLARATIONS)):
        from .declarations import read_declarations  # only now, as no bot needs it

        return checked_game(read_declarations(folder))
    if not os.path.isfile(os.path.join(folder, GAME_FILE)):
        raise GameError(
            f"{folder} has no {GAME_FILE} and no {DECLARATIONS}. `hegemon game new FOLDER` writes "
            "a game."
        )
    try:
        module = _import(folder)
    except Exception as error:
        raise explain_error(error, f"{GAME_FILE} cannot be loaded") from error
    return game_in(module)


def game_in(module: ModuleType) -> type[Game]:
    """The module's one game, if it declares all that a game must."""
    found = {
        thing
        for thing in vars(module).values()
        if isinstance(thing, type) and issubclass(thing, Game)
        if thing.__module__ == module.__name__
    }
    games = [game for game in found if not found.intersection(game.__subclasses__())]
    if len(games) != 1:
        raise GameError(
            f"{GAME_FILE} must hold one subclass of TurnGame or SimultaneousGame, not {len(games)}."
        )
    [game] = games
    if missing := sorted(game.__abstractmethods__):
        raise GameError(f"{game.__name__} lacks these methods: {', '.join(missing)}.")
    if any(type(vars(base).get("seats_by_side")) is FunctionType for base in game.__mro__):
        raise GameError("`seats_by_side` is called with no game. Write @classmethod above it.")
    game.folder = os.path.dirname(module.__file__ or "")
    return checked_game(game)


def checked_game(game: type[Game]) -> type[Game]:
    name, sizes = getattr(game, "name", None), getattr(game, "table_sizes", None)
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise GameError(
            f'{game.__name__} needs a line such as name = "my_game": up to 40 small letters, '
            "digits, _ and -, with a letter first."
        )
    allowed = range(1, MAX_PLAYERS + 1)
    if not isinstance(sizes, tuple | list | range) or not sizes or set(sizes) - set(allowed):
        raise GameError(
            f"{game.__name__} needs a line such as table_sizes = [2] or [2, 3, 4], with sizes "
            f"from 1 to {MAX_PLAYERS}."
        )
    if isinstance(public := game.public_files, str) or not all(map(_is_private_path, public)):
        raise GameError(
            f'{game.__name__} needs a line such as public_files = ["data", "bots/greedy.py"]. '
            "Each is bots, data or review, or a path in one of those. The rest is public already."
        )
    game.table_sizes = tuple(sorted(set(sizes)))
    return game


def _is_private_path(path: object) -> bool:
    return isinstance(path, str) and path.split("/")[0] in PRIVATE_FOLDERS


def package_at(folder: str) -> str:
    """The name of a new package, whose modules are the folder's."""
    package = ModuleType(f"{__package__}.folder_{next(_numbers)}")
    package.__path__ = [folder]
    sys.modules[package.__name__] = package
    return package.__name__


def _import(folder: str) -> ModuleType:
    """As a package of its own, so that two games, or two versions of one, share no module."""
    package = package_at(folder)
    # In game folder 1, a narrator could import what it needs only from these places.
    for old in ("engine", f"{__package__}.engine"):
        sys.modules[f"{old}.game"], sys.modules[f"{old}.narration"] = rounds, narration
    known = set(sys.modules)
    # Bytecode is checked by the second, and could hide an edit that was made just now.
    settings = sys.path, sys.dont_write_bytecode
    sys.path, sys.dont_write_bytecode = [*sys.path, folder], True
    try:
        return import_module(f"{package}.game")
    finally:
        sys.path, sys.dont_write_bytecode = settings
        for name in set(sys.modules) - known:
            if os.path.isfile(os.path.join(folder, f"{name}.py")):
                del sys.modules[name]
