import shutil
import tempfile
from pathlib import Path
from typing import BinaryIO

import click

from . import _backups, _site


@click.command()
@click.argument("file", type=click.File("rb"))
@_site.data_option
def restore(file: BinaryIO, data: Path | None) -> None:
    """Fill a new folder or database from a backup, and upgrade it to this release.

    A SQLite backup can go into PostgreSQL, and the other way round. Use - for standard input.

    \b
    Example:
      hegemon restore site.tar.gz --data restored
    """
    _site.load_django(data, install=False)

    from django.conf import settings

    from hegemon.operations.backups import restoring

    with _backups.errors(), tempfile.TemporaryFile(dir=settings.DATA) as copy:
        if not file.seekable():  # it is read twice: to test it, and then to load it
            shutil.copyfileobj(file, copy)
            copy.seek(0)
        contents = restoring.restore(file if file.seekable() else copy)
    _backups.report("Restored", contents, ". Start the site with the same settings")
