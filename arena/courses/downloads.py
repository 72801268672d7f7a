"""A learning platform's download, zipped or unpacked, as each student's last attempt."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple, NoReturn

from arena.archives import is_zip
from arena.bundles.bundle import BundleError, BundleLimits
from arena.bundles.folders import list_folder, read_chunks
from arena.bundles.listing import Files, ListedFile, Listing, decode_names
from arena.bundles.uploads import as_member, list_archive
from arena.text import printable

from .attempts import Attempt, Person
from .platforms import OWN_PAGES, PLATFORMS


class Download(NamedTuple):
    platform: str
    """Empty if it is only a file or a folder for each bot."""
    attempts: list[Attempt]
    """Each student's last, in the order of their names."""


class _Contents(Listing):
    """Judges no name and no size: that is done for each student, so that one stops no other."""

    def __init__(self) -> None:
        super().__init__(BundleLimits(files=100_000))
        self._members: dict[bytes, ListedFile] = {}

    def add(self, name: bytes, member: ListedFile) -> None:
        self._members[name] = member

    def files(self, western: str) -> Files:
        names = decode_names(list(self._members), western)
        paths = (unicodedata.normalize("NFC", name).replace("\\", "/") for name in names)
        return dict(zip(paths, self._members.values(), strict=True))


def read_zip(file: BinaryIO) -> Download:
    """Raises BundleError."""
    archive, contents = as_member(file), _Contents()
    if not is_zip(archive.head(8)):
        raise BundleError("This is not a zip file. Give the one that your learning platform made.")
    list_archive(archive, contents, most_mib=max(2048, 10 * archive.size >> 20))
    return _recognise(contents.files("cp437"))


def read_folder(folder: Path, leave_out: str = "") -> Download:
    """`leave_out` names a subfolder. Raises BundleError."""
    contents = _Contents()
    for path in folder.iterdir():
        name = os.fsencode(path.name)
        if path.name == leave_out or not contents.wants(name + b"/" * path.is_dir()):
            continue
        try:
            if path.is_dir():
                list_folder(path, contents, f"{path.name}/")
            elif path.is_file():
                contents.add(name, ListedFile(path.stat().st_size, partial(read_chunks, path)))
        except BundleError as error:  # it is told when this student's files are written
            contents.add(name + b"/unreadable", ListedFile(0, partial(_raise, error)))
    return _recognise(contents.files("cp1252"))


def _raise(error: BundleError) -> NoReturn:
    raise error


def tidy_name(name: str) -> str:
    # macOS stores an accent apart from its letter.
    return printable(" ".join(unicodedata.normalize("NFC", name).split())) or "unnamed"


def _recognise(files: Files) -> Download:
    files = {path: member for path, member in files.items() if not re.match(r"\.[^.]", path)}
    tops = set(map(_top, files)) - OWN_PAGES
    for platform in PLATFORMS:
        found = {path: match for path in files if (match := platform.pattern.fullmatch(path))}
        if 2 * len(known := set(map(_top, found))) > len(tops):
            others = _plain({path: files[path] for path in files if _top(path) in tops - known})
            return Download(platform.name, _last([*platform.attempts(found, files), *others]))
    if len(tops) == 1 and all("/" in path for path in files):
        return _recognise({path.partition("/")[2]: member for path, member in files.items()})
    return Download("", _last(_plain(files)))


def _plain(files: Files) -> Iterable[Attempt]:
    attempts: dict[str, Attempt] = {}
    for path, member in files.items():
        top, _, inner = path.partition("/")
        name = top if inner else re.sub(r"(?i)(\.tar)?\.[^.]+\Z", "", top)
        attempts.setdefault(top, Attempt(top, [Person(name)])).files[inner or top] = member
    return attempts.values()


def _last(attempts: Iterable[Attempt]) -> list[Attempt]:
    by_author = defaultdict(list)
    for attempt in attempts:
        by_author[attempt.author].append(attempt)
    chosen = []
    for own in by_author.values():
        own = [attempt for attempt in own if attempt.files] or own  # a comment is no attempt
        *earlier, last = sorted(own, key=_moment)
        if earlier and any(attempt.has_unclear_time for attempt in own):
            earlier = []
            last.problem = (
                "The dates of this student's attempts cannot be read, so the last is not known. "
                "Remove the earlier ones, or download again with the platform set to English."
            )
        people = [person._replace(name=tidy_name(person.name)) for person in last.people]
        chosen.append(replace(last, people=people, earlier=earlier))
    return sorted(chosen, key=lambda attempt: (attempt.name, attempt.author))


def _moment(attempt: Attempt) -> datetime:
    time = attempt.time or datetime.min
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _top(path: str) -> str:
    return path.partition("/")[0]
