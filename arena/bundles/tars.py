"""Lists a tar file in one pass.

`tarfile` cannot enforce our limits: it reads extended headers of any size into memory,
follows chains of them by recursion, and in older releases parses them in quadratic time.
"""

import io
import re
import struct
from functools import partial
from typing import BinaryIO

from .bundle import MIB
from .errors import BundleError, damaged, quoted
from .listing import LINK_OR_DEVICE, Listing, Member
from .streams import Stream, section

BLOCK = 512
LARGEST_HEADER = MIB
LARGEST_PADDING = 4 * MIB

_HEADER = struct.Struct("100s24x12s12x8sc100s6s82x155s12x")
_PAX_RECORD = re.compile(rb"^\d{1,9} (path|size|GNU\.sparse\.\w+)=(.*)$", re.MULTILINE)

_FILES = (b"0", b"\0", b"7")
_HARD_LINK, _FOLDER, _SPARSE, _LONG_NAME, _PAX = b"1", b"5", b"S", b"L", b"x"
_ABOUT_OTHERS = (_LONG_NAME, _PAX, b"g", b"K", b"V")


def is_tar(block: bytes) -> bool:
    """Whether the block is a header, by its checksum: old tar files have no magic number."""
    if len(block) < BLOCK or b"\0" not in block:
        return False
    stated = block[148:156]
    return _number(stated) == sum(block[:BLOCK]) - sum(stated) + sum(b" " * 8)


def list_tar(stream: Stream, spool: BinaryIO, listing: Listing) -> None:
    """The stream cannot be read twice, so files that may be wanted are copied to `spool`."""
    extended: dict[bytes, bytes] = {}
    while any(block := stream.exactly(BLOCK)):
        name, size, kind, target = _parse_header(block)
        if kind in _ABOUT_OTHERS:
            if size > LARGEST_HEADER:
                raise damaged("a file's header is too large")
            listing.count_entry(size)
            data = stream.exactly(size + -size % BLOCK)[:size]
            if kind == _LONG_NAME:
                extended[b"path"] = _text(data)
            elif kind == _PAX:
                extended.update(_PAX_RECORD.findall(data))
            continue

        listing.count_entry()
        name = extended.pop(b"path", name)
        size = _size(extended.pop(b"size"), 10) if b"size" in extended else size
        if kind == _SPARSE or extended:
            raise BundleError(
                f"{quoted(name.decode(errors='replace'))} is stored as a sparse file, "
                "which cannot be read here. Pack the bot as a zip."
            )
        is_folder = kind == _FOLDER or name.endswith(b"/")
        is_repeat = kind == _HARD_LINK and target == name
        is_wanted = not is_folder and not is_repeat and listing.wants(name)
        if is_wanted and kind in _FILES:
            listing.admit(name, size)
            listing.count_bytes(size)
            start = spool.seek(0, io.SEEK_END)
            spool.writelines(stream.take(size))
            listing.add(name, Member(size, partial(section, spool, start, size)))
            _skip(stream, -size % BLOCK)
            continue
        if is_wanted:
            listing.add(name, LINK_OR_DEVICE)
        if kind != _FOLDER:
            listing.count_bytes(size)
            _skip(stream, size + -size % BLOCK)

    # A compressed file's checksum comes last.
    trailing = 0
    for padding in stream:
        if (trailing := trailing + len(padding)) > LARGEST_PADDING:
            raise damaged("it goes on after its end")


def _parse_header(block: bytes) -> tuple[bytes, int, bytes, bytes]:
    if not is_tar(block):
        raise damaged("a file's header cannot be read")
    name, size, _, kind, target, magic, folder = _HEADER.unpack(block)
    name, folder = _text(name), _text(folder)
    if folder and magic == b"ustar\0":
        name = folder + b"/" + name
    is_binary = size[0] & 0x80  # how GNU tar states 8 GiB and more
    return name, int.from_bytes(size[1:]) if is_binary else _size(size, 8), kind, _text(target)


def _text(field: bytes) -> bytes:
    return field.partition(b"\0")[0]


def _number(field: bytes, base: int = 8) -> int:
    """The field's value, or -1."""
    try:
        return int(_text(field).strip() or b"0", base)
    except ValueError:
        return -1


def _size(field: bytes, base: int) -> int:
    if (size := _number(field, base)) < 0:
        raise damaged("a file's size cannot be read")
    return size


def _skip(stream: Stream, size: int) -> None:
    for _ in stream.take(size):
        pass
