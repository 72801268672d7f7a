"""`hegemon.toml`, in which a bot names its entry and its game.

A stored bundle has one wherever there could be doubt about the entry.
"""

import json
import re
import tomllib
from pathlib import Path, PurePosixPath
from posixpath import basename, dirname, join, normpath
from typing import Any

from .bundle import Bundle, BundleError, quoted
from .languages import RUNTIMES, suffix_of
from .layout import is_test
from .listing import Files, ListedFile
from .sources import read_sample, sample

NAME = "hegemon.toml"
_ENTRY_LINE = re.compile(r"(?im)^[ \t]*entry[ \t]*=")
_GAME_NAME = re.compile(r"[a-z]+:[a-z0-9_.-]{1,69}|[a-z0-9][a-z0-9_-]{0,69}")


def has_line(text: str, key: str) -> bool:
    """Also if it is misspelt as in YAML, so that the author is told."""
    return bool(re.search(rf"(?im)^[ \t]*{key}[ \t]*[=:]", text))


def parse(text: str, key: str, example: str) -> dict[str, Any]:
    """The settings of a file that has a line for this key."""
    try:
        settings = {name.lower(): value for name, value in tomllib.loads(text).items()}
    except (ValueError, RecursionError) as error:
        raise BundleError(f"{NAME} is not valid TOML: {str(error)[:200]}. {example}") from None
    if key not in settings:
        raise BundleError(f"{NAME} has its {key} below a [heading]. {example}")
    return settings


def paths_above(folder: Path, entry: str) -> list[Path]:
    """Beside the entry or above it, nearest first."""
    paths = (folder / above / NAME for above in PurePosixPath(entry).parents)
    return [path for path in paths if path.is_file()]


def nearest(folder: Path, entry: str, key: str) -> str | None:
    """The text of the file that has this key, beside the entry or above it."""
    texts = map(read_sample, paths_above(folder, entry))
    return next((text for text in texts if has_line(text, key)), None)


def game_of(folder: Path, entry: str) -> str | None:
    """Only ever a name: with a path, a stranger's bot could run code outside the sandbox."""
    if (text := nearest(folder, entry, "game")) is None:
        return None
    example = 'Write the name of the game at its top, as in game = "connect_four".'
    name = str(parse(text, "game", example)["game"]).strip().lower()
    if not _GAME_NAME.fullmatch(name):
        raise BundleError(f"In {NAME}, {quoted(name)} is not a game's name. {example}")
    return name


def require_game(bundle: Bundle, game: str) -> None:
    """A bot that names no game may play any."""
    if (own := game_of(bundle.folder, bundle.entry)) not in (None, game.lower()):
        raise BundleError(
            f"This bot is for {own}, not {game}. Choose that game, or write "
            f'game = "{game}" in the bot\'s {NAME}.'
        )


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
    entry = parse(sample(files[path]), "entry", example)["entry"]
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
    files[NAME] = ListedFile(len(content), lambda: [content])
    read_entry(files, NAME)  # The author's own lines may spoil it.
