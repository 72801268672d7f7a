"""Changing one file of a stored version, to upload the result as a new one."""

import io
import shutil
import zipfile

from hegemon.bots.models import Version
from hegemon.lib.storage import UnreadableFile, reading_zip
from hegemon.queries.source_files import OpenFile, open_file


def editable_file(version: Version, path: str | None = None) -> OpenFile | None:
    """By default its entry. None if it would not come back from a form the same.

    Raises KeyError if the version has no such file.
    """
    try:
        file = open_file(version, path) if version.source else None
    except UnreadableFile:  # a new version can still be uploaded
        return None
    return file if file and file.is_editable else None


def with_file_replaced(version: Version, path: str, content: bytes) -> io.BytesIO:
    """A zip of the version's files."""
    packed = io.BytesIO()
    with (
        reading_zip(version.source.name, f"The source of {version}") as old,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            source = io.BytesIO(content) if name == path else old.open(name)
            with source, new.open(name, "w") as target:
                shutil.copyfileobj(source, target)
    packed.seek(0)
    return packed
