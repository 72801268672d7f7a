"""Packs a cleaned bundle for sending or storing."""

import shutil
import stat
import zipfile
from typing import BinaryIO

from .bundle import Bundle

_UNIX = 3


def pack(bundle: Bundle, out: BinaryIO) -> None:
    """Write a zip that depends only on the content, and unpacks to the same digest."""
    files = {
        path.relative_to(bundle.folder).as_posix(): path
        for path in bundle.folder.rglob("*")
        if path.is_file()
    }
    with zipfile.ZipFile(out, "w") as archive:
        for name, path in sorted(files.items()):
            header = zipfile.ZipInfo(name)  # dated 1980
            header.create_system = _UNIX
            header.compress_type = zipfile.ZIP_DEFLATED
            header.external_attr = (stat.S_IFREG | stat.S_IMODE(path.stat().st_mode)) << 16
            with path.open("rb") as source, archive.open(header, "w") as target:
                shutil.copyfileobj(source, target)
