"""Gives Python bots their kit.

The kit itself is `src/hegemon_kit`, installed as a top-level package so that a bot imports it by
the same name on its author's machine and in the sandbox.
"""

import shutil
from pathlib import Path

import engine
import hegemon_kit
import hegemon_old_names


def add_kit(folder: Path) -> None:
    """Copy `hegemon_kit/`, with the engine inside it, into a bot's source folder.

    A bot that brings a `hegemon_kit` of its own keeps it.
    """
    kit = folder / "hegemon_kit"
    if kit.exists() or kit.is_symlink() or kit.with_suffix(".py").exists():
        return
    _copy_package(hegemon_kit.__path__[0], kit, "engine")
    _copy_package(engine.__path__[0], kit / "engine")
    shutil.copy(hegemon_old_names.__file__, folder)


def _copy_package(source: str, target: Path, *leave_out: str) -> None:
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__", *leave_out))
