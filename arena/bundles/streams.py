"""Reads and decompresses in chunks, so that memory never depends on what the input claims."""

import bz2
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from .bundle import MIB
from .errors import BundleError, damaged

CHUNK = 64 * 1024
LZMA_MEMORY = 66 * MIB  # enough for `xz -9`
MAX_JOINED_STREAMS = 10_000  # parallel compressors write one for each block


class Inflater:
    """zlib, with the interface that the bz2 and lzma decompressors share."""

    def __init__(self, window_bits: int) -> None:
        self._zlib = zlib.decompressobj(window_bits)
        self.needs_input = True

    @property
    def eof(self) -> bool:
        return self._zlib.eof

    @property
    def unused_data(self) -> bytes:
        return self._zlib.unused_data

    def decompress(self, data: bytes, max_length: int) -> bytes:
        output = self._zlib.decompress(self._zlib.unconsumed_tail + data, max_length)
        self.needs_input = len(output) < max_length
        return output


Decompressor = Inflater | bz2.BZ2Decompressor | lzma.LZMADecompressor

_COMPRESSIONS: dict[bytes, Callable[[], Decompressor]] = {
    b"\x1f\x8b": lambda: Inflater(16 + zlib.MAX_WBITS),
    b"\xfd7zXZ\0": lambda: lzma.LZMADecompressor(memlimit=LZMA_MEMORY),
    **{b"BZh%d" % level: bz2.BZ2Decompressor for level in range(1, 10)},
}


class Stream:
    """Chunks of any size, read in the sizes that a format asks for."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._buffer = b""
        self._position = 0

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.read, b"")

    def read(self, most: int = CHUNK) -> bytes:
        """At least one byte, unless the stream has ended."""
        if self._position == len(self._buffer):
            self._buffer, self._position = next(self._chunks, b""), 0
        data = self._buffer[self._position : self._position + most]
        self._position += len(data)
        return data

    def unread(self, data: bytes) -> None:
        self._buffer, self._position = data + self._buffer[self._position :], 0

    def peek(self, size: int) -> bytes:
        data = b""
        while len(data) < size and (more := self.read(size - len(data))):
            data += more
        self.unread(data)
        return data

    def take(self, size: int) -> Iterator[bytes]:
        while size > 0:
            if not (data := self.read(size)):
                raise damaged("it ends too early")
            size -= len(data)
            yield data

    def exactly(self, size: int) -> bytes:
        return b"".join(self.take(size))


def section(file: BinaryIO, start: int, size: int) -> Iterator[bytes]:
    """Part of a file. Several sections of one file may be read at once."""
    for position in range(start, start + size, CHUNK):
        file.seek(position)
        yield file.read(min(CHUNK, start + size - position))


def is_compressed(head: bytes) -> bool:
    return head.startswith(tuple(_COMPRESSIONS))


def decompress_file(stream: Stream) -> Iterator[bytes]:
    """The content of a gzip, bzip2 or xz file, which may be several streams end to end."""
    for _ in range(MAX_JOINED_STREAMS):
        head = stream.peek(6)
        new = next((new for magic, new in _COMPRESSIONS.items() if head.startswith(magic)), None)
        if new is None:
            return
        yield from decompress(stream, new())
    raise damaged(f"it is joined from more than {MAX_JOINED_STREAMS:,} pieces")


def decompress(stream: Stream, decompressor: Decompressor) -> Iterator[bytes]:
    while not decompressor.eof:
        data = b""
        if decompressor.needs_input and not (data := stream.read()):
            raise damaged("it ends too early")
        try:
            output = decompressor.decompress(data, CHUNK)
        except (zlib.error, lzma.LZMAError, OSError) as error:
            if "Memory usage limit" in str(error):
                raise BundleError(
                    f"The archive needs more than {LZMA_MEMORY // MIB} MiB of memory to unpack. "
                    "Pack it again at the default compression level."
                ) from error
            raise damaged("its data cannot be decompressed") from error
        yield output
    stream.unread(decompressor.unused_data)
