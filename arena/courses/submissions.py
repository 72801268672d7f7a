"""A folder or a zip of bots, such as a learning platform's download, as entries."""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Container, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from arena import house
from arena.bundles import junk
from arena.bundles.bundle import BundleError, BundleLimits
from arena.bundles.unpacking import unpack
from arena.models import catalog
from arena.spreadsheets import InvalidTable, decode
from arena.text import printable

from .downloads import Download, read_folder, read_zip, tidy_name

NAMED = (house.PREFIX, catalog.PREFIX)
"""How the names start of those who play without a file. No submission has such a name."""


class SubmittedWork(NamedTuple):
    name: str
    path: Path
    digest: str | None
    """None if it cannot be unpacked."""


class Collection(NamedTuple):
    submissions: list[SubmittedWork]
    platform: str = ""
    """The learning platform whose download it is, if any."""
    unreadable: dict[str, str] = {}
    """By name, why a submission's files could not be taken out of the download."""


@contextmanager
def open_submissions(source: Path, leave_out: Path | None = None) -> Iterator[Collection]:
    """The paths last until this ends. Raises BundleError if `source` as a whole is unreadable."""
    with ExitStack() as scratch:
        if not source.is_dir():
            download = read_zip(scratch.enter_context(source.open("rb")))
        else:
            is_inside = leave_out and leave_out.resolve().parent == source.resolve()
            download = read_folder(source, leave_out.name if leave_out and is_inside else "")
            if not download.platform:
                yield Collection(find_submissions(source, leave_out or source))
                return
        folder = scratch.enter_context(tempfile.TemporaryDirectory(prefix="hegemon-"))
        yield _written(download, Path(folder))


def _written(download: Download, folder: Path) -> Collection:
    names = Counter(attempt.name for attempt in download.attempts)
    submissions: dict[str, SubmittedWork] = {}
    unreadable = {}
    for number, attempt in enumerate(download.attempts):
        name = attempt.name if names[attempt.name] == 1 else f"{attempt.name} ({attempt.author})"
        name, path = _unused(tidy_name(name), submissions), folder / str(number)
        try:
            attempt.write(path, BundleLimits())
        except BundleError as error:
            unreadable[name] = str(error)
        submissions[name] = SubmittedWork(
            name, path, None if name in unreadable else digest_of(path)
        )
    return Collection(list(submissions.values()), download.platform, unreadable)


def find_submissions(folder: Path, leave_out: Path) -> list[SubmittedWork]:
    """Each file and subfolder under a name of its own: its stem, unless another shares that."""
    paths = [
        path
        for path in sorted(folder.iterdir())
        if not path.name.startswith(".")
        and not junk.by_name(path.name)
        and not (path.is_dir() and path.resolve() == leave_out.resolve())
    ]
    stems = Counter(map(_stem, paths))
    submissions: dict[str, SubmittedWork] = {}
    for path in paths:
        name = _unused(_stem(path) if stems[_stem(path)] == 1 else _tidy(path.name), submissions)
        submissions[name] = SubmittedWork(name, path, digest_of(path))
    return list(submissions.values())


def _unused(name: str, taken: Container[str]) -> str:
    while name in taken or name.startswith(NAMED):
        name = f"_{name}"
    return name


def _stem(path: Path) -> str:
    return _tidy(path.name if path.is_dir() else re.sub(r"(?i)\.tar\Z", "", path.stem))


def _tidy(name: str) -> str:
    if printable(name) != name:  # unzipping leaves the names from Windows in their old encoding
        with suppress(InvalidTable):
            name = decode(os.fsencode(name)).text
    return tidy_name(name)


def digest_of(path: Path) -> str | None:
    with tempfile.TemporaryDirectory(prefix="hegemon-") as folder:
        try:
            return unpack(path, Path(folder)).digest
        except BundleError:
            return None
