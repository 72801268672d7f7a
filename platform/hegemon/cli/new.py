import shlex
from pathlib import Path

import click

from arena.starters import LANGUAGES, write_starter
from arena.text import printable


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--language",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    default="python",
    show_default=True,
)
def new(folder: Path, language: str) -> None:
    """Write a starter bot into FOLDER. It never overwrites anything.

    \b
    Example:
      hegemon new my_bot --language rust
    """
    try:
        write_starter(language, folder)
    except FileExistsError as error:
        message = f"{error.filename} exists, so nothing was written. Name a new folder."
        raise click.ClickException(printable(message)) from None
    except OSError as error:
        message = f"cannot write {error.filename}: {error.strerror}. Name another folder."
        raise click.ClickException(printable(message)) from None

    starter = LANGUAGES[language]
    click.echo(printable(f"Wrote {folder / starter.source}. Its play is all in `choose`."))
    if starter.package:
        click.echo(f"Without Docker it needs one package; on Debian or Ubuntu: {starter.package}")
    click.echo(printable(f"Next: hegemon play {shlex.quote(str(folder))} house:random --games 20"))
