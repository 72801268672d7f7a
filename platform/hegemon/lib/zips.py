"""Zip archives that are sent as they are made, and so never held whole."""

import io
import time
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from django.http import StreamingHttpResponse

from hegemon.lib.http import as_download
from hegemon.lib.storage import DamagedFile, UnreadableFile

Member = tuple[str, bytes]
"""A path in the archive, and what it holds."""


def zip_response(name: str, members: Iterable[Member]) -> StreamingHttpResponse:
    return as_download(StreamingHttpResponse(_zipped(members), "application/zip"), name)


def skipping_damaged(groups: Iterable[Iterable[Member]]) -> Iterator[Member]:
    """Each group reads one stored file. Those that fail are listed at the end, in DAMAGED.txt."""
    notes = []
    for group in groups:
        try:
            yield from group
        except DamagedFile as error:
            notes.append(f"{error}\n")
        except UnreadableFile as error:
            notes.append(f"{error} This archive stops there.\n")
            break
    if notes:
        yield "DAMAGED.txt", "".join(notes).encode()


def _zipped(members: Iterable[Member]) -> Iterator[bytes]:
    outlet, now = _Outlet(), time.gmtime()[:6]
    with zipfile.ZipFile(outlet, "w") as archive:
        for path, content in members:
            header = zipfile.ZipInfo(path, now)
            header.external_attr = 0o100644 << 16
            archive.writestr(header, content, zipfile.ZIP_DEFLATED)
            yield outlet.drain()
    yield outlet.drain()


class _Outlet(io.RawIOBase):
    """It cannot seek, which tells zipfile never to go back over what it wrote."""

    def __init__(self) -> None:
        self._pending = bytearray()

    def write(self, data: Any) -> int:
        self._pending += data
        return len(data)

    def drain(self) -> bytes:
        pending, self._pending = self._pending, bytearray()
        return bytes(pending)
