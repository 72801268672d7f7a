"""An archive's files: in the zip as published, unpacked as Safari leaves it, or zipped again."""

import struct
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Protocol

from arena.bundles import junk
from arena.replays.files import MAX_REPLAY_MIB
from arena.text import printable, shorten

from .archive import MANIFEST

_MIB = 1024 * 1024
_MAX_DIRECTORY_MIB = 48  # enough to list the most games that a plan may have


class InvalidArchive(ValueError):
    """The first thing that is wrong, fit to print."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(shorten(message, 1000).replace("\n", "\\n")))


class ArchiveFiles(Protocol):
    def names(self) -> list[str]:
        """Of its files, except the junk that file managers leave."""

    def read(self, name: str) -> bytes: ...


class ZippedArchive:
    def __init__(self, file: IO[bytes]) -> None:
        with _zip_errors():
            self._zip = zipfile.ZipFile(_SmallReads(file))
        listed = self._zip.namelist()
        self._paths = [path for path in listed if not (path.endswith("/") or junk.by_name(path))]
        tops = {path.partition("/")[0] for path in self._paths}
        self._folder = f"{tops.pop()}/" if len(tops) == 1 and MANIFEST not in tops else ""

    def names(self) -> list[str]:
        for path, copies in Counter(self._paths).items():
            if copies > 1:
                raise InvalidArchive(f"{path} is in the archive {copies} times")
        return [path.removeprefix(self._folder) for path in self._paths]

    def read(self, name: str) -> bytes:
        try:
            member = self._zip.getinfo(self._folder + name)
        except KeyError:
            raise _missing(name) from None
        # zipfile expands the other methods without bound.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InvalidArchive(f"{name} is not compressed by Deflate; download the archive again")
        _check_size(name, member.file_size)
        with _zip_errors(), self._zip.open(member) as stream:
            return stream.read(member.file_size + 1)


class UnpackedArchive:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def names(self) -> list[str]:
        paths = [*self._folder.glob("*"), *self._folder.glob("replays/*")]
        names = (path.relative_to(self._folder).as_posix() for path in paths)
        return [name for name in names if name != "replays" and not junk.by_name(name)]

    def read(self, name: str) -> bytes:
        path = self._folder / name
        try:
            if not path.is_file():
                raise _missing(name)
            _check_size(name, path.stat().st_size)
            return path.read_bytes()
        except OSError as error:
            raise InvalidArchive(f"{name} cannot be read: {error.strerror}") from None


def _missing(name: str) -> InvalidArchive:
    problem = f"it is not a whole tournament's archive: {name} is missing"
    if name == MANIFEST:
        problem += ". If it is a zip of a bot's games, unpack it and name the replays"
    return InvalidArchive(problem)


def _check_size(name: str, size: int) -> None:
    if size > MAX_REPLAY_MIB * _MIB:
        raise InvalidArchive(f"{name} holds over {MAX_REPLAY_MIB} MiB, far more than it should")


@contextmanager
def _zip_errors() -> Iterator[None]:
    try:
        yield
    except (
        *(zipfile.BadZipFile, zlib.error, struct.error),
        *(EOFError, OSError, OverflowError, RuntimeError, ValueError),
    ) as error:
        raise InvalidArchive(
            f"the archive is cut off or damaged ({error}); download it again"
        ) from None


class _SmallReads:
    """zipfile takes in the whole directory with one read, however long it claims to be."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1, /) -> bytes:
        if size > _MAX_DIRECTORY_MIB * _MIB:
            raise zipfile.BadZipFile("it lists far more files than any tournament has")
        return self._file.read(size)
