"""The file store. A file that cannot be read is the site's fault, and is named as such."""

import gzip
import logging
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http import HTTPStatus
from typing import IO, Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

from hegemon.lib.refusals import Refused

logger = logging.getLogger(__name__)

# zipfile takes a changed byte in a header for a feature that it does not have.
_DAMAGE = (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, NotImplementedError)


class DurableFileStorage(FileSystemStorage):
    """A file is on the disk before the row that names it can be, even if the power fails."""

    syncs_each = True

    def _save(self, name: str, content: File[Any]) -> str:
        saved: str = super()._save(name, content)  # type: ignore[misc]
        if not self.syncs_each:
            return saved
        descriptor = os.open(self.path(saved), os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
        return saved


@contextmanager
def synced_together() -> Iterator[None]:
    """For a process that saves very many files, and names none of them before the end."""
    DurableFileStorage.syncs_each = False
    try:
        yield
    finally:
        DurableFileStorage.syncs_each = True
    if isinstance(default_storage, DurableFileStorage):
        os.sync()


class UnreadableFile(Refused):
    """The store is down, unless this is a DamagedFile."""

    def __init__(self, text: str) -> None:
        super().__init__(text, HTTPStatus.SERVICE_UNAVAILABLE)


class DamagedFile(UnreadableFile):
    """It is missing, empty or cut short. Other files are not affected."""


def read_gzip(name: str | None, subject: str) -> bytes:
    """`subject` starts the sentence that says what went wrong, as in "The replay of game 7"."""
    with _explaining(name, subject), default_storage.open(name or "") as file:
        if not (content := gzip.decompress(file.read())):
            raise EOFError
        return content


@contextmanager
def reading_zip(name: str | None, subject: str) -> Iterator[zipfile.ZipFile]:
    with (
        _explaining(name, subject),
        default_storage.open(name or "") as file,
        zipfile.ZipFile(file) as archive,
    ):
        yield archive


def open_zip(name: str | None, subject: str, *, test_members: bool = True) -> IO[bytes]:
    """The file itself, once it is known to be whole. The caller closes it."""
    with _explaining(name, subject), ExitStack() as on_error:
        file = on_error.enter_context(default_storage.open(name or ""))
        with zipfile.ZipFile(file) as archive:
            if test_members and archive.testzip():
                raise zipfile.BadZipFile
        file.seek(0)
        on_error.pop_all()
        return file


def is_whole(name: str, file: IO[bytes]) -> bool:
    """By its own checksums: every stored file is a zip or is gzipped."""
    try:
        if name.endswith(".gz"):
            return bool(gzip.decompress(file.read()))
        with zipfile.ZipFile(file) as archive:
            return archive.testzip() is None
    except _DAMAGE:
        return False


@contextmanager
def _explaining(name: str | None, subject: str) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, *_DAMAGE) as error:
        state = "missing" if isinstance(error, FileNotFoundError) else "damaged"
        logger.error("The stored file %s is %s. Restore it from a backup.", name, state)
        raise DamagedFile(
            f"{subject} cannot be read: its file is {state}. This is the site's fault. "
            f"The operator can restore `{name}` from a backup."
        ) from error
    except OSError as error:
        logger.error("The stored file %s cannot be read: %s", name, error)
        raise UnreadableFile(
            f"{subject} cannot be read from the site's file store. Try again in a minute. "
            "If it still fails, tell the site's operator."
        ) from error
