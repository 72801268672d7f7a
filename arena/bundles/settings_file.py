"""`hegemon.toml`, which names the entry. A stored bundle has one wherever there could be doubt."""

import json
import re
import tomllib
from posixpath import basename, dirname, join, normpath

from .errors import BundleError, quoted
from .languages import RUNTIMES, suffix_of
from .layout import is_test
from .listing import Files, Member
from .sources import sample

NAME = "hegemon.toml"
_ENTRY_LINE = re.compile(r"(?m)^[ \t]*entry[ \t]*=")


def entry_line(path: str) -> str:
    return f"entry = {json.dumps(path, ensure_ascii=False)}"


def find(files: Files) -> str | None:
    """The file that names the entry. One with code outside its folder belongs to another bot."""
    paths = [path for path in files if basename(path) == NAME and files[path].is_regular]
    path = min(paths, key=lambda path: (path.count("/"), path), default=None)
    if path is None or not _ENTRY_LINE.search(sample(files[path])):
        return None
    folder = path.removesuffix(NAME)
    outside = (other for other in files if not (other.startswith(folder) or is_test(other)))
    return None if any(suffix_of(other) in RUNTIMES for other in outside) else path


def read_entry(files: Files, path: str) -> str:
    example = f"Write a line such as {entry_line('src/bot.py')} at its top, with / between folders."
    try:
        entry = tomllib.loads(sample(files[path])).get("entry")
    except (ValueError, RecursionError) as error:
        raise BundleError(
            f"{quoted(path)} is not valid TOML: {str(error)[:200]}. {example}"
        ) from None
    if not isinstance(entry, str):
        raise BundleError(f"{quoted(path)} does not give the entry as text. {example}")
    if (found := normpath(join(dirname(path), entry))) not in files:
        raise BundleError(
            f"{quoted(path)} names the entry {quoted(entry)}, which is not among the files. "
            f"{example}"
        )
    return found


def record(entry: str, files: Files) -> None:
    """Make the file at the top name this entry, unless one already does."""
    if (path := find(files)) and read_entry(files, path) == entry:
        return
    lines = sample(files[NAME]).splitlines(keepends=True) if NAME in files else []
    others = "".join(line for line in lines if not _ENTRY_LINE.match(line))
    content = f"{entry_line(entry)}\n{others}".encode()
    files[NAME] = Member(len(content), lambda: [content])
    read_entry(files, NAME)  # The author's own lines may spoil it.
