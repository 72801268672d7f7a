"""Which files of a folder are its game's, and which packages its Python needs."""

import ast
import re
import sys
from contextlib import suppress
from pathlib import Path

from arena.bundles.bundle import listed
from arena.bundles.requirements import read_requirements
from hegemon_kit.folders import GAME_FILE, PRIVATE_FOLDERS, load_game
from hegemon_kit.rules import GameError

from . import has_python_rules

FOLDERS = (*PRIVATE_FOLDERS, "starters")
RECORDED_PACKAGES = ".packages"
"""In a site's copy of a version: what it needed when it was stored, one to a line."""
_BUILD_OUTPUT = {"__pycache__", "node_modules", "target"}
_ALWAYS_THERE = {*sys.stdlib_module_names, "hegemon_kit", "engine", "arena", "numpy", "msgspec"}


def game_files(folder: Path) -> dict[str, Path]:
    """By relative path: the files beside game.py, and those in the folders that a game may have."""
    referee = "" if has_python_rules(folder) else getattr(load_game(str(folder)), "referee", "")
    folders = [name for name in (*FOLDERS, *Path(referee).parts[:1]) if (folder / name).is_dir()]
    inner = (path for name in folders for path in (folder / name).rglob("*"))
    found = {path.relative_to(folder).as_posix(): path for path in (*folder.iterdir(), *inner)}
    return {
        name: path
        for name, path in sorted(found.items())
        if path.is_file()
        if not any(part.startswith(".") or part in _BUILD_OUTPUT for part in name.split("/"))
    }


def files_to_run(folder: Path) -> dict[str, Path]:
    """Of the house bots, only those that the judge of reviews imports."""
    files = game_files(folder)
    judge = files["review/judge.py"].read_bytes() if "review/judge.py" in files else b""
    bots = re.findall(r"\.\.bots(?:\.| import )(\w+)", judge.decode(errors="replace"))
    return {
        name: path
        for name, path in files.items()
        if not name.startswith(("bots/", "starters/"))
        or (name.startswith("bots/") and name.split("/")[1].removesuffix(".py") in bots)
    }


def packages_of(folder: Path) -> tuple[str, ...]:
    """Those in its requirements.txt, or else those installed here that it imports."""
    if (recorded := folder / RECORDED_PACKAGES).is_file():
        return tuple(recorded.read_text("utf-8").splitlines())
    return named_packages(folder, GAME_FILE) or imported_packages(folder)


def named_packages(folder: Path, entry: str) -> tuple[str, ...]:
    """Raises GameError for a line that a bot's build would ignore."""
    named = read_requirements(folder, entry, offered=None)
    if named.refused or named.unreadable:
        raise GameError(
            " ".join(named.unreadable)
            or f"requirements.txt cannot have {listed(named.refused)}. A line may give only a "
            "package and its version, such as scipy>=1.14: no path, URL, option or extra."
        )
    return tuple(named.lines)


def imported_packages(folder: Path) -> tuple[str, ...]:
    """NAME==VERSION for each package that is installed beside Hegemon. It runs no code."""
    sources = [path for path in files_to_run(folder).values() if path.suffix == ".py"]
    modules = set[str]()
    for path in sources:
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # loading tells those
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    modules.update(alias.name.partition(".")[0] for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    modules.add(node.module.partition(".")[0])
    if not (modules := modules - _ALWAYS_THERE - {path.stem for path in sources}):
        return ()
    from importlib import metadata  # only now, as it is slow

    providers = metadata.packages_distributions()
    names = {name for module in modules for name in providers.get(module, ())} - {"hegemon"}
    return tuple(sorted(f"{name}=={metadata.version(name).partition('+')[0]}" for name in names))
