import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

import click

from . import _backups, _site


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path), default=".")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@_site.data_option
def backup(file: Path, force: bool, data: Path | None) -> None:
    """Save the site, with its uploads, replays and logs, in one file. The site can keep running.

    If FILE is a folder, the backup is saved there, named by its date. Use - for standard output.
    If a stored file is missing or damaged, the backup is still saved, and the exit code is 1.

    \b
    Example:
      hegemon backup site.tar.gz
    """
    if file.is_dir():
        file /= f"hegemon-{datetime.now(UTC):%Y%m%d-%H%M%S}.tar.gz"
    is_piped = str(file) == "-"
    if is_piped and sys.stdout.isatty():
        raise click.ClickException("a backup cannot be written to a terminal. Add `> site.tar.gz`.")
    if not is_piped and file.exists() and not (force and file.is_file()):
        raise click.ClickException(f"{file} exists. Choose another name, or add --force.")
    _site.load_django(data, install=False)

    from hegemon.operations.backups.saving import back_up

    with _backups.errors(), click.open_file("-", "wb") if is_piped else _whole(file) as output:
        contents = back_up(output)
    _backups.report("Saved", contents, "" if is_piped else f" in {file}")
    if contents.first_bad_files:
        sys.exit(1)


@contextmanager
def _whole(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that gets its name only once it is complete."""
    try:
        descriptor, draft = tempfile.mkstemp(".partial", f".{path.name}.", path.parent)
    except OSError as error:
        raise click.ClickException(
            f"cannot write in {path.parent}: {error.strerror}. Choose another folder."
        ) from None
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
