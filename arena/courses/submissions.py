"""A folder of submissions, such as a learning platform's download, as entries."""

import os
import re
import tempfile
import unicodedata
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena import house
from arena.bundles import BundleError, junk, unpack
from arena.spreadsheets import InvalidTable, decode
from arena.text import printable


class Submission(NamedTuple):
    name: str
    path: Path
    digest: str | None
    """None if it cannot be unpacked."""


def find_submissions(folder: Path, leave_out: Path) -> list[Submission]:
    """Each file and subfolder under a name of its own: its stem, unless another shares that."""
    paths = [
        path
        for path in sorted(folder.iterdir())
        if not path.name.startswith(".")
        and not junk.by_name(path.name)
        and not (path.is_dir() and path.resolve() == leave_out.resolve())
    ]
    stems = Counter(map(_stem, paths))
    submissions: dict[str, Submission] = {}
    for path in paths:
        name = _stem(path) if stems[_stem(path)] == 1 else _tidy(path.name)
        while name in submissions or name.startswith(house.PREFIX):
            name = f"_{name}"
        submissions[name] = Submission(name, path, digest_of(path))
    return list(submissions.values())


def _stem(path: Path) -> str:
    return _tidy(path.name if path.is_dir() else re.sub(r"(?i)\.tar\Z", "", path.stem))


def _tidy(name: str) -> str:
    if printable(name) != name:  # unzipping leaves the names from Windows in their old encoding
        with suppress(InvalidTable):
            name = decode(os.fsencode(name)).text
    # macOS stores an accent apart from its letter.
    return printable(" ".join(unicodedata.normalize("NFC", name).split())) or "unnamed"


def digest_of(path: Path) -> str | None:
    with tempfile.TemporaryDirectory(prefix="hegemon-") as folder:
        try:
            return unpack(path, Path(folder)).digest
        except BundleError:
            return None
