"""The archive: a gzipped tar, written and read as a stream so that memory stays flat.

manifest.json           first: the format, and the migrations that the rows were shaped by
files/NAME              an upload, a replay or a log, under its name in the store
rows/APP.MODEL/N.json   {"columns": [...], "rows": [[...], ...]}
contents.json           last: how many rows and files there are, and which files are bad
"""

import gzip
import io
import tarfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

import msgspec

FORMAT = 1
MANIFEST, CONTENTS, FILES, ROWS = "manifest.json", "contents.json", "files/", "rows/"

_GZIP_MAGIC = b"\x1f\x8b"
_MAX_MANIFEST_BYTES = 2**20
_MAX_FILES_NAMED = 100


class BackupError(Exception):
    """Its text names the cause and the fix."""


class BackupManifest(msgspec.Struct):
    format: int
    release: str = ""
    migrations: list[tuple[str, str]] = []


class BackupContents(msgspec.Struct):
    rows: int = 0
    files: int = 0
    missing_files: int = 0
    """Named by a row, but not in the store."""
    damaged_files: int = 0
    """Saved as they are, though they are empty, cut short or fail their checksum."""
    first_bad_files: list[str] = []
    """The names of the first few that are missing or damaged."""

    def name_bad_file(self, name: str) -> None:
        if len(self.first_bad_files) < _MAX_FILES_NAMED:
            self.first_bad_files.append(name)


class Writer:
    def __init__(self, tar: tarfile.TarFile) -> None:
        self._tar = tar

    def add(self, name: str, content: IO[bytes], size: int) -> None:
        member = tarfile.TarInfo(name)
        member.size, member.mode, member.mtime = size, 0o600, int(time.time())
        self._tar.addfile(member, content)
        _forget_members(self._tar)

    def add_bytes(self, name: str, content: bytes) -> None:
        self.add(name, io.BytesIO(content), len(content))


@contextmanager
def writing(file: IO[bytes]) -> Iterator[Writer]:
    # Lightly: most of it is compressed already.
    with (
        gzip.GzipFile("", "wb", compresslevel=3, fileobj=file) as packed,
        tarfile.open(fileobj=packed, mode="w|") as tar,
    ):
        yield Writer(tar)


def members(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes], int]]:
    """Each one's name, content and size."""
    file.seek(0)
    with gzip.GzipFile(fileobj=file, mode="rb") as packed:
        with tarfile.open(fileobj=packed, mode="r|") as tar:
            while member := tar.next():
                content = tar.extractfile(member) if member.isfile() else None
                if content is None or ".." in PurePosixPath(member.name).parts:
                    raise _foreign()
                yield member.name, content, member.size
                _forget_members(tar)
        while packed.read(2**16):  # gzip tests its checksum only at the very end
            pass


def inspect(file: IO[bytes]) -> tuple[BackupManifest, BackupContents]:
    """Read it to its end, so that a bad one is refused before anything is changed."""
    if file.read(len(_GZIP_MAGIC)) != _GZIP_MAGIC:
        raise _foreign()
    manifest, contents, files = None, None, 0
    try:
        for name, content, _ in members(file):
            if manifest is None:
                manifest = _manifest(name, content)
            elif name == CONTENTS:
                contents = msgspec.json.decode(
                    content.read(_MAX_MANIFEST_BYTES), type=BackupContents
                )
            files += name.startswith(FILES)
    except EOFError:
        raise _cut_off() from None
    except (tarfile.TarError, zlib.error, gzip.BadGzipFile, msgspec.DecodeError) as error:
        if manifest is None and isinstance(error, tarfile.TarError):
            raise _foreign() from None
        raise damaged(str(error)) from None
    if manifest is None:
        raise _foreign()
    if contents is None or contents.files != files:
        raise _cut_off()
    return manifest, contents


def damaged(detail: str) -> BackupError:
    return BackupError(f"the backup is damaged ({detail}). Copy it again, or use an earlier one.")


def too_new(manifest: BackupManifest) -> BackupError:
    return BackupError(
        f"the backup was made by a later release ({manifest.release}). Install that one first."
    )


def _manifest(name: str, content: IO[bytes]) -> BackupManifest:
    if name != MANIFEST:
        raise _foreign()
    try:
        manifest = msgspec.json.decode(content.read(_MAX_MANIFEST_BYTES), type=BackupManifest)
    except (msgspec.DecodeError, RecursionError):
        raise _foreign() from None
    if manifest.format != FORMAT:
        raise too_new(manifest)
    return manifest


def _cut_off() -> BackupError:
    return BackupError(
        "the backup is cut off before its end. Copy it again, or use an earlier one."
    )


def _foreign() -> BackupError:
    return BackupError("this is not a backup. Give the .tar.gz just as `hegemon backup` wrote it.")


def _forget_members(tar: tarfile.TarFile) -> None:
    """It would remember each of millions, though a stream can never go back to one."""
    tar.members.clear()  # type: ignore[attr-defined]
