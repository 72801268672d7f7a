"""What `backup` and `restore` share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from arena.text import counted, printable

from . import _site

if TYPE_CHECKING:
    from hegemon.operations.backups.archive import BackupContents


@contextmanager
def errors() -> Iterator[None]:
    from hegemon.operations.backups.archive import BackupError

    try:
        with _site.errors():
            yield
    except BackupError as error:
        raise click.ClickException(printable(str(error))) from None


def report(verb: str, contents: "BackupContents", ending: str) -> None:
    """On stderr, since stdout may carry the backup."""
    rows, files = counted(contents.rows, "row"), counted(contents.files, "file")
    click.echo(f"{verb} {rows} and {files}{ending}.", err=True)
    if contents.missing_files:
        click.echo(
            f"Warning: {counted(contents.missing_files, 'file')} that the database names could "
            "not be found for the backup. Were --data and HEGEMON_S3_URL the site's own?",
            err=True,
        )
    if contents.damaged_files:
        damaged = counted(contents.damaged_files, "damaged file")
        click.echo(f"Warning: the site's file store had {damaged}.", err=True)
    if contents.first_bad_files:
        click.echo("Keep an earlier backup, and restore these from it:", err=True)
        for name in contents.first_bad_files:
            click.echo(f"  {printable(name)}", err=True)
