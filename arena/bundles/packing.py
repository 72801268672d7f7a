"""Packs a cleaned bundle for sending or storing."""

import os
import stat
import tempfile
import zipfile
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from arena.archives import CHUNK

from .bundle import MIB, Bundle, BundleLimits
from .listing import LONGEST_PATH

_UNIX = 3
_MAX_OVERHEAD_PER_FILE = 2 * LONGEST_PATH + 100


def pack(bundle: Bundle, out: BinaryIO) -> None:
    """Write a zip that depends only on the content, and unpacks to the same digest."""
    for _ in _pack_in_steps(_files(bundle), out):
        pass


def fits_upload(bundle: Bundle, limits: BundleLimits) -> bool:
    """Whether `pack` would stay within the upload limit. Packs only when in doubt."""
    files, limit = _files(bundle), limits.upload_mib * MIB
    # Deflate can grow its input very slightly.
    if 1.01 * sum(path.stat().st_size + _MAX_OVERHEAD_PER_FILE for path in files.values()) < limit:
        return True
    with tempfile.TemporaryFile() as out, closing(_pack_in_steps(files, out)) as steps:
        return all(out.tell() <= limit for _ in steps)


def _files(bundle: Bundle) -> dict[str, Path]:
    paths = (path for path in bundle.folder.rglob("*") if path.is_file())
    return {os.fsencode(path.relative_to(bundle.folder)).decode(): path for path in paths}


def _pack_in_steps(files: dict[str, Path], out: BinaryIO) -> Generator[None, None, None]:
    with zipfile.ZipFile(out, "w") as archive:
        for name, path in sorted(files.items()):
            header = zipfile.ZipInfo(name)  # dated 1980
            header.create_system = _UNIX
            header.compress_type = zipfile.ZIP_DEFLATED
            header.external_attr = (stat.S_IFREG | stat.S_IMODE(path.stat().st_mode)) << 16
            with path.open("rb") as source, archive.open(header, "w") as target:
                while chunk := source.read(CHUNK):
                    target.write(chunk)
                    yield
    yield
