"""Takes the files out of an archive. `zipfile` and `tarfile` hold no limits, so this runs in
`arena.child`. It starts anew for each archive, and loads only the library that it needs.

No name becomes a path here: the contents go one after another into a single file.
"""

import re
import stat
import zlib
from collections.abc import Iterator
from contextlib import suppress
from errno import EDQUOT, EIO, ENOSPC
from importlib import import_module
from io import SEEK_END, BufferedIOBase
from typing import IO, TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

BLOCK = 512
CHUNK = 64 * 1024
COMPRESSIONS = {
    b"\x1f\x8b": "gzip",
    b"\xfd7zXZ\0": "lzma",
    **{b"BZh%d" % level: "bz2" for level in range(1, 10)},
}
_LARGEST_PADDING = 4 * 2**20


class Bounds(NamedTuple):
    skipped: str
    """A pattern for the names whose contents are not wanted."""
    entries: int
    bytes_each: int
    bytes_in_all: int


class ArchivedFile(NamedTuple):
    name: bytes
    """Empty if the archive is only one compressed file."""
    size: int
    content: int | Exception | None
    """Where it starts in the output, or why it is not there. None for a link or a device."""


class TooLarge(Exception):
    """Its arguments are the names of the largest files."""


class TooMany(Exception):
    pass


class Damaged(Exception):
    pass


class Encrypted(Exception):
    pass


class UnknownMethod(Exception):
    pass


def is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\3\4", b"PK\5\6", b"PK\7\x08", b"PK00PK"))


def is_tar(head: bytes) -> bool:
    """By its first header's checksum: old tar files have no magic number."""
    import tarfile

    with suppress(tarfile.HeaderError):
        return b"\0" in head and bool(tarfile.TarInfo.frombuf(head[:BLOCK], "latin-1", "strict"))
    return False


def extract(source: int, target: int, bounds: Bounds) -> list[ArchivedFile]:
    """Between two open files. Raises this module's errors, or OSError if `target` is full."""
    with open(source, "rb") as file, open(target, "wb") as out:
        read = _from_zip if is_zip(file.peek(BLOCK)) else _from_stream
        try:
            return list(read(file, out, bounds))
        except Exception as error:
            raise _judged(error) from None


def _judged(error: Exception) -> Exception:
    """A damaged file raises whatever the libraries' parsers do."""
    is_full_disk = isinstance(error, OSError) and error.errno in (ENOSPC, EDQUOT, EIO)
    is_known = is_full_disk or isinstance(error, MemoryError) or type(error).__module__ == __name__
    return error if is_known else Damaged(str(error)[:200])


def _from_zip(file: BufferedIOBase, out: IO[bytes], bounds: Bounds) -> Iterator[ArchivedFile]:
    import zipfile

    # Some programs mark names as UTF-8 that are not. This way, all names can be had as bytes.
    zipfile._MASK_UTF_FILENAME = 0  # type: ignore[attr-defined]
    archive = zipfile.ZipFile(file)
    members = archive.infolist()
    if len(members) > bounds.entries:
        raise TooMany
    if sum(member.compress_size for member in members) > file.seek(0, SEEK_END):
        raise Damaged("its files overlap")
    entries = {}
    # One file's fault stops no other, and the large ones must not use up the others' room.
    for member in sorted(members, key=lambda member: member.file_size):
        name, size, kind = (
            _zip_name(member),
            member.file_size,
            stat.S_IFMT(member.external_attr >> 16),
        )
        if kind == stat.S_IFDIR or (size == 0 and name.endswith((b"/", b"\\"))):
            continue
        content: int | Exception | None = None
        # `zip` marks what it read from its standard input as a pipe.
        is_regular = kind in (0, stat.S_IFREG) or (kind == stat.S_IFIFO and size > 0)
        if is_regular and not _is_skipped(name, bounds):
            content = _zip_content(archive, member, out, bounds)
        entries[member] = ArchivedFile(name, size, content)
    return (entries[member] for member in members if member in entries)


def _zip_name(member: "ZipInfo") -> bytes:
    name = member.orig_filename.encode("cp437")
    # Info-ZIP's field for a name in UTF-8, which Python reads only from 3.12 on.
    checksum = re.escape(zlib.crc32(name).to_bytes(4, "little")) if b"up" in member.extra else None
    if checksum and (field := re.search(b"(?s)up(..)\1" + checksum + b"(.+)", member.extra)):
        return field[2][: int.from_bytes(field[1], "little") - 5] or name
    return name


def _zip_content(
    archive: "ZipFile", member: "ZipInfo", out: IO[bytes], bounds: Bounds
) -> int | Exception:
    if member.flag_bits & 1:
        return Encrypted()
    if member.file_size > min(bounds.bytes_each, bounds.bytes_in_all - out.tell()):
        return TooLarge()
    try:
        return _copy(archive.open(member), out, member.file_size)
    except NotImplementedError:
        return UnknownMethod(member.compress_type)
    except Exception as error:
        if isinstance(judged := _judged(error), OSError):
            raise
        return judged


def _from_stream(file: BufferedIOBase, out: IO[bytes], bounds: Bounds) -> Iterator[ArchivedFile]:
    import tarfile

    head = file.read(BLOCK)
    file.seek(0)
    for magic, library in COMPRESSIONS.items():
        if head.startswith(magic) and not is_tar(head):
            file = import_module(library).open(file)
    is_one_file = not is_tar(file.read(BLOCK))
    file.seek(0)
    if is_one_file:
        _copy(file, out, bounds.bytes_each + 1)
        yield ArchivedFile(b"", out.tell(), 0)
        return

    archive, total = tarfile.TarFile(fileobj=file, encoding="utf-8"), 0
    for count, member in enumerate(archive, 1):
        name = member.name.encode(errors="surrogateescape")
        if count > bounds.entries:
            raise TooMany
        # A tar has no index, so what is skipped must be decompressed too.
        is_skipped, total = _is_skipped(name, bounds), total + abs(member.size)
        if total > bounds.bytes_in_all or (member.size > bounds.bytes_each and not is_skipped):
            raise TooLarge(max(archive.members, key=lambda each: each.size).name)  # type: ignore[attr-defined]
        if member.isreg() and not is_skipped:
            yield ArchivedFile(
                name, member.size, _copy(archive.extractfile(member), out, member.size)
            )
        elif not member.isdir() and not (member.islnk() and member.linkname == member.name):
            yield ArchivedFile(name, member.size, None)

    # `tarfile` takes any header that it cannot read for the end. A checksum may follow the end.
    is_whole = file.tell() == archive.offset + BLOCK
    padding = file.read(_LARGEST_PADDING)
    if not is_whole or any(padding[:BLOCK]):
        raise Damaged("a file's header cannot be read")
    if file.read(1):
        raise Damaged("it goes on after its end")


def _is_skipped(name: bytes, bounds: Bounds) -> bool:
    return bool(re.match(bounds.skipped, name.decode(errors="replace").replace("\\", "/")))


def _copy(content: Any, out: IO[bytes], most: int) -> int:
    """Returns where it starts."""
    start = out.tell()
    while chunk := content.read(min(CHUNK, start + most - out.tell())):
        out.write(chunk)
    return start
