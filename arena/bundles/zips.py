"""Lists a zip file.

`zipfile` cannot enforce our limits: it loads the whole directory before it can be counted,
and expands bzip2 and LZMA members without bound. It also gives up on names that claim to be
UTF-8 and are not.
"""

import bz2
import lzma
import stat
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from arena.encodings import decoded

from .errors import BundleError, damaged, quoted
from .listing import LINK_OR_DEVICE, Listing, Member
from .streams import LZMA_MEMORY, Inflater, Stream, decompress, section

_END = struct.Struct("<4sH6xII2x")
_END_64 = struct.Struct("<4s36xQQ20x")  # with the locator that follows it
_DIRECTORY_ENTRY = struct.Struct("<4s4xHH4xIIIHHH4xII")
_LOCAL_HEADER = struct.Struct("<4s22xHH")
_EXTRA_FIELD = struct.Struct("<HH")

_STORED, _DEFLATE, _BZIP2, _LZMA = 0, 8, 12, 14
_ENCRYPTED, _LZMA_HAS_END_MARK = 1, 2
_ZIP64_FIELD, _UNICODE_PATH_FIELD = 0x0001, 0x7075
_SEE_ZIP64_FIELD = 0xFFFFFFFF
_LONGEST_COMMENT = 0xFFFF
_MAX_EXTRA_FIELDS = 8


def is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\3\4", b"PK\5\6", b"PK\7\x08", b"PK00PK"))


def list_zip(file: BinaryIO, size: int, listing: Listing) -> None:
    directory_start, directory_size = _find_directory(file, size)
    directory = Stream(section(file, directory_start, directory_size))
    packed_total = 0
    while directory_size > 0:
        entry = _read_entry(file, directory)
        directory_size -= entry.header_size
        listing.count_entry(entry.header_size)
        packed_total += entry.packed_size
        if packed_total > size or entry.offset > size:
            raise damaged("its files overlap or lie outside it")
        if entry.is_folder or not listing.wants(entry.name):
            continue
        entry.check_readable()
        # `zip` marks what it read from its standard input as a pipe.
        was_piped = entry.file_type == stat.S_IFIFO and entry.size > 0
        is_regular = entry.file_type in (0, stat.S_IFREG) or was_piped
        listing.add(entry.name, Member(entry.size, entry.chunks) if is_regular else LINK_OR_DEVICE)


@dataclass(slots=True)
class _Entry:
    file: BinaryIO
    name: bytes
    header_size: int
    file_type: int
    flags: int
    method: int
    checksum: int
    size: int
    packed_size: int
    offset: int

    @property
    def is_folder(self) -> bool:
        return self.file_type == stat.S_IFDIR or (
            self.size == 0 and self.name.endswith((b"/", b"\\"))
        )

    @property
    def _label(self) -> str:
        return quoted(self.name.decode(errors="replace"))

    def check_readable(self) -> None:
        if self.flags & _ENCRYPTED:
            raise BundleError(
                f"The archive is encrypted: {self._label} needs a password. "
                "Pack it again without one."
            )
        if self.method not in (_STORED, _DEFLATE, _BZIP2, _LZMA):
            raise BundleError(
                f"{self._label} is compressed by a method that cannot be read here "
                f"(number {self.method}). Pack it again with Deflate, the usual method."
            )

    def chunks(self) -> Iterator[bytes]:
        size = checksum = 0
        for chunk in self._decompressed():
            size += len(chunk)
            if size > self.size:
                raise damaged(f"{self._label} is larger than it claims to be")
            checksum = zlib.crc32(chunk, checksum)
            yield chunk
        if (size, checksum) != (self.size, self.checksum):
            raise damaged(f"{self._label} does not match its checksum")

    def _decompressed(self) -> Iterator[bytes]:
        header = Stream(section(self.file, self.offset, _LOCAL_HEADER.size))
        signature, *lengths = _LOCAL_HEADER.unpack(header.exactly(_LOCAL_HEADER.size))
        if signature != b"PK\3\4":
            raise damaged(f"{self._label} is not where it should be")
        start = self.offset + _LOCAL_HEADER.size + sum(lengths)
        packed = Stream(section(self.file, start, self.packed_size))
        if self.method == _STORED or self.packed_size == 0:
            return iter(packed)
        if self.method == _DEFLATE:
            return decompress(packed, Inflater(-zlib.MAX_WBITS))
        if self.method == _BZIP2:
            return decompress(packed, bz2.BZ2Decompressor())
        # Rewrite the header as that of an .lzma file, the format that takes a memory limit.
        size = b"\xff" * 8 if self.flags & _LZMA_HAS_END_MARK else self.size.to_bytes(8, "little")
        packed.unread(packed.exactly(9)[4:] + size)
        return decompress(packed, lzma.LZMADecompressor(lzma.FORMAT_ALONE, LZMA_MEMORY))


def _find_directory(file: BinaryIO, size: int) -> tuple[int, int]:
    tail_size = min(size, _END_64.size + _END.size + _LONGEST_COMMENT)
    tail = b"".join(section(file, size - tail_size, tail_size))
    end = tail.rfind(b"PK\5\6")
    if end < 0 or end + _END.size > len(tail):
        raise damaged("the list of files at its end is missing")
    _, disk, directory_size, start = _END.unpack_from(tail, end)
    if end >= _END_64.size and tail.startswith(b"PK\6\6", end - _END_64.size):
        _, directory_size, start = _END_64.unpack_from(tail, end - _END_64.size)
    elif disk:
        raise damaged("it is one part of a split archive")
    if start + directory_size > size:
        raise damaged("its list of files lies outside it")
    return start, directory_size


def _read_entry(file: BinaryIO, directory: Stream) -> _Entry:
    fields = _DIRECTORY_ENTRY.unpack(directory.exactly(_DIRECTORY_ENTRY.size))
    signature, flags, method, checksum, packed_size, size, *lengths, attributes, offset = fields
    if signature != b"PK\1\2":
        raise damaged("its list of files cannot be read")
    rest = directory.exactly(sum(lengths))
    name = rest[: lengths[0]]
    extras = _extra_fields(rest[lengths[0] : lengths[0] + lengths[1]])

    unicode_path = extras.get(_UNICODE_PATH_FIELD, b"")
    is_current = unicode_path[1:5] == zlib.crc32(name).to_bytes(4, "little")
    if is_current and decoded(unicode_path[5:], "utf-8"):
        name = unicode_path[5:]
    if _SEE_ZIP64_FIELD in (size, packed_size, offset):
        wide = Stream([extras.get(_ZIP64_FIELD, b"")])
        size, packed_size, offset = (
            int.from_bytes(wide.exactly(8), "little") if value == _SEE_ZIP64_FIELD else value
            for value in (size, packed_size, offset)
        )
    header_size = _DIRECTORY_ENTRY.size + len(rest)
    file_type = stat.S_IFMT(attributes >> 16)
    return _Entry(
        file, name, header_size, file_type, flags, method, checksum, size, packed_size, offset
    )


def _extra_fields(data: bytes) -> dict[int, bytes]:
    fields = {}
    for _ in range(_MAX_EXTRA_FIELDS):
        if len(data) < _EXTRA_FIELD.size:
            break
        kind, size = _EXTRA_FIELD.unpack_from(data)
        end = _EXTRA_FIELD.size + size
        fields[kind], data = data[_EXTRA_FIELD.size : end], data[end:]
    return fields
