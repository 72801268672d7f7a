import shlex
from pathlib import Path

import click

from arena import house
from arena.games import find_game
from arena.starters import LANGUAGES, offered, search_starters, write_starter
from arena.text import printable

from ._game_options import game_option, options_option, read_options, remember_game


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--language",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    default="python",
    show_default=True,
)
@click.option("--search", is_flag=True, help="A starter that looks ahead, if the game has one.")
@game_option
@options_option
def new(folder: Path, language: str, search: bool, game: str, options: tuple[str, ...]) -> None:
    """Write a starter bot into FOLDER. It never overwrites anything.

    \b
    Example:
      hegemon new my_bot --language rust
    """
    read_options(game, options)
    if language not in (languages := offered(game)):
        has = f"a starter only for {', '.join(languages)}" if languages else "no starter"
        raise click.ClickException(
            f"this game has {has}. Its bots read and write plain text, as its rules page says."
        )
    if search and language not in (searching := search_starters(game)):
        others = f"only for {', '.join(searching)}" if searching else "for no language"
        raise click.BadParameter(f"this game has such a starter {others}.", param_hint="--search")
    try:
        write_starter(language, folder, game, search=search)
    except FileExistsError as error:
        message = f"{error.filename} exists, so nothing was written. Name a new folder."
        raise click.ClickException(printable(message)) from None
    except OSError as error:
        message = f"cannot write {error.filename}: {error.strerror}. Name another folder."
        raise click.ClickException(printable(message)) from None

    remember_game(game)
    starter = languages[language]
    click.echo(printable(f"Wrote {folder / starter.source}. Edit `choose` to change how it plays."))
    if starter.package:
        click.echo(f"Without Docker it needs one package; on Debian or Ubuntu: {starter.package}")
    opponents = [house.weakest(game) or str(folder)] * (find_game(game).table_sizes[0] - 1)
    words = [str(folder), *opponents, "--games", "20"]
    words += [word for option in options for word in ("--option", option)]
    click.echo(printable(f"Next: hegemon play {shlex.join(words)}"))
