"""Decides which files make up the bot, and which folder is its top."""

import re
import sys
from collections.abc import Iterable
from posixpath import basename, commonpath, dirname

from .bundle import BundleError, listed
from .languages import RUNTIMES, suffix_of
from .listing import Files
from .projects import MAX_SOURCES_READ
from .sources import sample

_DOCUMENT = re.compile(
    r"""(?: readme | licen[cs]e | copying | notes? | changelog ) (?:\.\w+)?
      | .*\.(?: md | rst | pdf | docx? | odt | pptx? | ipynb | iml )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BUILD_FILE = re.compile(
    r"(?i)requirements\.txt|pyproject\.toml|pom\.xml|.*\.gradle(?:\.kts)?|makefile|cmakelists\.txt"
)


def is_paperwork(path: str) -> bool:
    return bool(_DOCUMENT.fullmatch(basename(path)) or _BUILD_FILE.fullmatch(basename(path)))


def is_test(path: str) -> bool:
    return not {"test", "tests"}.isdisjoint(path.split("/")[:-1])


def common_folder(paths: Iterable[str]) -> str:
    """The deepest folder that holds them all. It ends in a slash, or is empty."""
    folder = commonpath([dirname(path) for path in paths] or [""])
    return folder and f"{folder}/"


def new_paths(files: Files, entry: str) -> dict[str, str]:
    """Where each file goes when the folders that the bot was packed in are taken away.

    Documents, tests and links outside the entry's folder go nowhere.
    """
    kept = []
    home = dirname(entry)
    for path, member in files.items():
        shared = commonpath([home, dirname(path)])
        is_extra = _DOCUMENT.fullmatch(basename(path)) or is_test(path[len(shared) :])
        if shared == home or (member.is_regular and not is_extra):
            kept.append(path)
    if links := [path for path in kept if not files[path].is_regular]:
        raise links_refused(links)
    top = common_folder(kept)
    own = {path: files[path] for path in kept}
    if entry.endswith(".py"):
        top = _above_packages(top, own)
    if _names_its_folder(top, own):
        top = common_folder([top.removesuffix("/")])
    return {path: path.removeprefix(top) for path in kept}


def _names_its_folder(top: str, files: Files) -> bool:
    """Whether a bot that is all in `src/` opens a file as `src/book.txt`."""
    sources = sorted(path for path in files if suffix_of(path) in RUNTIMES)
    if not top or len(sources) == len(files):
        return False
    folder = top.split("/")[-2]
    start = re.compile(
        rf"""["'](?:\./)?{re.escape(folder)}(?:/|["'] ?[,/] ?["'])([^"'\n]{{1,200}})"""
    )
    named = {
        name for path in sources[:MAX_SOURCES_READ] for name in start.findall(sample(files[path]))
    }
    return any(top + name in files and f"{top}{folder}/{name}" not in files for name in named)


def _above_packages(top: str, files: Files) -> str:
    """A folder that the bot imports by name is a part of it."""
    modules = sorted(path for path in files if path.endswith(".py"))
    taken = {name.removesuffix(".py") for path in modules for name in path[len(top) :].split("/")}
    folders = top.split("/")[:-1]
    wanted = set(filter(str.isidentifier, folders)) - taken - sys.stdlib_module_names
    imported = {
        name
        for path in (modules[:MAX_SOURCES_READ] if wanted else [])
        for name in re.findall(r"(?m)^[ \t]*(?:from|import) +(\w+)", sample(files[path]))
    }
    depth = min(map(folders.index, wanted & imported), default=len(folders))
    return "".join(f"{folder}/" for folder in folders[:depth])


def links_refused(paths: list[str]) -> BundleError:
    return BundleError(
        f"Links and devices are not accepted: found {listed(paths)}. "
        "Remove each, or put a copy of the real file in its place."
    )
