"""A program's files: which of them are spare, and what it finds in its working folder."""

import contextlib
import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

# Both Python's `re` and `grep -E` read this.
SPARE_PATH = "|".join(
    (
        r"(^|/)(_*[Tt]est(s|ing|data)?_*|[Bb]ench(es|marks?)?|[Ee]xamples|[Aa]rchive|previous)/",
        r"^[Ee]xample/",  # Further down, it is Java's org.example.
        r"(^|/)([Oo]ld|OLD|[Bb]ak|[Bb]ackups?)([-_. 0-9][^/]*)?/",
        r"(^|[-/_. ])([Tt]ests?|spec|[Bb]ench(marks?)?|[Oo]ld|bak|[Bb]ackup|orig)([-_.0-9][^/]*)$",
        r"(Tests?|Bench(mark)?|[-_ ][Cc]opy( ?[0-9]+)?|\([0-9]+\))\.[a-z+]+$",
        r"(^|/)(Test[A-Z]|Copy of )[^/]*$",
    )
)
"""Matches the paths of tests, benchmarks, examples and stale copies."""

_NOT_READ_BY_BOTS = re.compile(
    r"(?i)(\.md|(hegemon|pyproject|cargo)\.toml|(package|tsconfig)\.json)$"
)
_MAX_BYTES_SEARCHED = 1024 * 1024


def link_from_above(folder: Path, entry: str) -> None:
    """Make each file outside the entry's folder appear inside it too.

    A bot in `src/` is often run from the folder above, and opens `data/book.txt` from there.
    """
    home = PurePosixPath(entry).parent
    for above in home.parents:
        paths = [path for path in (folder / above).rglob("*") if path.is_file()]
        below = folder / above / home.relative_to(above).parts[0]
        for path in paths:
            if not path.is_relative_to(below):
                _link(path, folder / home, path.relative_to(folder / above))


def link_by_full_path(folder: Path, entry: str, names: Iterable[str]) -> None:
    """Let the same bot open `src/book.txt`. Code is left out, so that it is not imported twice.

    Only for a bot that names `src`, because a search through its folders now finds a file twice.
    """
    home, suffix, names = PurePosixPath(entry).parent, PurePosixPath(entry).suffix, list(names)
    if not home.parts:
        return
    start = re.compile(rb"""(["'`]|\./)%s[/"'`]""" % re.escape(os.fsencode(home.parts[0])))
    if mentions(folder, names, start):
        for name in names:
            if name.startswith(f"{home}/") and not name.endswith(suffix):
                _link(folder / name, folder / home, Path(name))


def mentions(folder: Path, names: Iterable[str], pattern: re.Pattern[bytes]) -> bool:
    """Whether the start of any of these files matches, but for documents and build files."""
    for name in names:
        if not _NOT_READ_BY_BOTS.search(name):
            with contextlib.suppress(FileNotFoundError), (folder / name).open("rb") as file:
                if pattern.search(file.read(_MAX_BYTES_SEARCHED)):
                    return True
    return False


def _link(file: Path, folder: Path, name: Path) -> None:
    with contextlib.suppress(FileExistsError):  # The nearer file stays.
        for parent in reversed(name.parents):
            (folder / parent).mkdir(exist_ok=True)
            (folder / parent).chmod(0o755)
        os.link(file, folder / name)
