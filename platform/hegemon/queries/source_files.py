"""Reading a version's stored source, one file at a time."""

import io
import shutil
import tomllib
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from zipfile import ZipFile

from django.core.exceptions import PermissionDenied
from django.http import FileResponse
from django.utils.safestring import SafeString

from arena.bundles import settings_file
from arena.bundles.languages import RUNTIMES as RUNTIME_BY_SUFFIX
from arena.bundles.languages import suffix_of
from arena.text import printable
from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.bots.languages import ENTRIES
from hegemon.bots.models import Version
from hegemon.lib.markdown import highlight
from hegemon.lib.refusals import Refused
from hegemon.lib.storage import UnreadableFile, reading_zip

MAX_BYTES_SHOWN = 128 * 1024
_OTHER_LANGUAGES = {".h": "cpp", ".hpp": "cpp", ".sh": "sh", ".json": "json", ".toml": "toml"}
_PASSAGE_CHARACTERS = 2000


@dataclass(frozen=True)
class OpenFile:
    sizes: dict[str, int]
    """Of all the version's files, by path."""
    path: str
    text: str | None
    """None if it is too long, or no text."""

    @property
    def size(self) -> int:
        return self.sizes[self.path]

    @property
    def is_editable(self) -> bool:
        return self.text is not None and "\ufffd" not in self.text

    def lines(self) -> Iterator[SafeString]:
        suffix = suffix_of(self.path)
        language = _OTHER_LANGUAGES.get(suffix) or RUNTIME_BY_SUFFIX.get(suffix, "")
        for passage in _passages(printable(self.text or "").removesuffix("\n").split("\n")):
            # Pygments drops the empty lines at both ends.
            code = "\n".join(passage)
            coloured = [""] * (len(code) - len(code.lstrip("\n")))
            coloured += highlight(code.strip("\n"), language).split("\n")
            yield from map(SafeString, [*coloured, *[""] * len(passage)][: len(passage)])


def require_readable(visitor: Visitor, version: Version) -> None:
    if not access.may_read_source(visitor, version.bot):
        raise PermissionDenied("This bot's owner has not published its source.")
    if version.is_remote:
        raise Refused(f"{version} runs on its author's machine.", HTTPStatus.NOT_FOUND)
    if not version.source:
        raise Refused(f"The source of {version} is no longer kept.", HTTPStatus.NOT_FOUND)


def download(visitor: Visitor, version: Version) -> FileResponse:
    require_readable(visitor, version)
    name = f"bot-{version.bot_id}-v{version.number}.zip"
    return FileResponse(version.open_source(), as_attachment=True, filename=name)


def open_file(version: Version, path: str | None = None) -> OpenFile:
    """By default its entry. Raises KeyError if it has no such file."""
    with reading_zip(version.source.name, f"The source of {version}") as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
        path = path or _recorded_entry(archive) or _entry(version, list(sizes))
        content = archive.read(path) if sizes[path] <= MAX_BYTES_SHOWN else None
    text = None if content is None or b"\0" in content else content.decode("utf-8-sig", "replace")
    return OpenFile(sizes, path, text)


def _recorded_entry(archive: ZipFile) -> str | None:
    with suppress(KeyError, ValueError, RecursionError), archive.open(settings_file.NAME) as file:
        entry = tomllib.loads(file.read(MAX_BYTES_SHOWN).decode("utf-8-sig"))["entry"]
        return archive.getinfo(str(entry)).filename
    return None


def _entry(version: Version, paths: list[str]) -> str:
    usual = ENTRIES[version.runtime]

    def unlikeliness(path: str) -> tuple[bool, bool, int]:
        is_source = RUNTIME_BY_SUFFIX.get(suffix_of(path)) == version.runtime
        return path.rpartition("/")[2] != usual, not is_source, path.count("/")

    return min(paths, key=unlikeliness)


def _passages(lines: list[str]) -> Iterator[list[str]]:
    """Only short texts are highlighted, so a file is cut where a paragraph of code begins."""
    passage: list[str] = []
    length = 0
    for line in lines:
        if length > _PASSAGE_CHARACTERS and line and not passage[-1].strip():
            in_docstring = "\n".join(passage).count('"""') % 2
            if not in_docstring or length > 2 * _PASSAGE_CHARACTERS:
                yield passage
                passage, length = [], 0
        passage.append(line)
        length += len(line) + 1
    yield passage


def editable_file(version: Version, path: str | None = None) -> OpenFile | None:
    """By default its entry. None if it would not come back from a form the same.

    Raises KeyError if the version has no such file.
    """
    try:
        file = open_file(version, path) if version.source else None
    except UnreadableFile:  # a new version can still be uploaded
        return None
    return file if file and file.is_editable else None


def with_file_replaced(version: Version, path: str, content: bytes) -> io.BytesIO:
    """A zip of the version's files."""
    packed = io.BytesIO()
    with (
        reading_zip(version.source.name, f"The source of {version}") as old,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            source = io.BytesIO(content) if name == path else old.open(name)
            with source, new.open(name, "w") as target:
                shutil.copyfileobj(source, target)
    packed.seek(0)
    return packed
