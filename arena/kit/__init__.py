"""Gives Python bots their kit.

The kit itself is `src/hegemon_kit`, installed as a top-level package so that a bot imports it by
the same name on its author's machine and in the sandbox.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path

import engine
import hegemon_kit
import hegemon_old_names
from engine.folders import rule_files
from engine.games import DEFAULT_GAME, find_game
from hegemon_kit.bot import RULES_FOLDER


def may_use_kit(folder: Path) -> bool:
    """Compiling the kit is most of a small bot's build. A data file could hide an import."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    return any(path.suffix != ".py" or b"hegemon_kit" in path.read_bytes() for path in files)


def python_sources(folder: Path) -> Iterator[bytes]:
    return (path.read_bytes() for path in folder.rglob("*.py") if path.is_file())


def has_kit(folder: Path) -> bool:
    kit = folder / "hegemon_kit"
    return kit.exists() or kit.is_symlink() or kit.with_suffix(".py").exists()


def add_kit(folder: Path, game: str = DEFAULT_GAME, top: Path | None = None) -> None:
    """Copy `hegemon_kit/`, with the engine inside it, into a bot's source folder.

    A bot that brings a `hegemon_kit` of its own keeps it. `top` is the whole bot, if that is more.
    """
    if has_kit(folder):
        return
    kit, rules = folder / "hegemon_kit", find_game(game)
    # Only for a bot that asks, as the first to do so waits for the compiler.
    if rules.native() and any(b"playouts" in code for code in python_sources(top or folder)):
        for name, path in rules.native().files_for_bots().items():
            _copy(Path(path), kit / "engine" / rules.name / name)
    _copy_package(Path(hegemon_kit.__path__[0]), kit)
    _copy_package(Path(engine.__path__[0]), kit / "engine")
    shutil.copy(hegemon_old_names.__file__, folder)
    if rules.perfect_information and rules.folder:
        for name in rule_files(rules.folder):
            _copy(Path(rules.folder, name), kit / Path(RULES_FOLDER).name / name)


def _copy_package(source: Path, target: Path) -> None:
    """Only what can be imported, which leaves out a game's bots, starters and pictures."""
    for path in source.iterdir():
        if path.suffix == ".py":
            _copy(path, target / path.name)
        elif (path / "__init__.py").exists():
            _copy_package(path, target / path.name)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
