import json
import shlex
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import click

from arena.game_tools.new import REFEREES, write_game
from arena.game_tools.whole_check import WholeCheck
from arena.games import find_game
from arena.text import printable
from engine import openspiel
from hegemon_kit.games import GAMES, named_games
from hegemon_kit.rules import GameError

from . import _games, _site_games
from ._game_options import GameType, options_option, read_options, table_size


@click.group()
def game() -> None:
    """Write, check and list games, put one on a site, or fetch one.

    \b
    Examples:
      hegemon game new my_game
      hegemon game check my_game
    """


game.add_command(_site_games.add)
game.add_command(_site_games.fetch)


@game.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--language",
    type=click.Choice(["python", *REFEREES], case_sensitive=False),
    default="python",
    show_default=True,
    help="Any other than python writes a referee program, with bots that read plain text.",
)
def new(folder: Path, language: str) -> None:
    """Write a small working game into FOLDER. It never overwrites anything."""
    try:
        paths = write_game(folder, language)
    except FileExistsError as error:
        message = f"{error.filename} exists, so nothing was written. Name a new folder."
        raise click.ClickException(printable(message)) from None
    except OSError as error:
        message = f"cannot write {error.filename}: {error.strerror}. Name another folder."
        raise click.ClickException(printable(message)) from None
    where = shlex.quote(f"./{folder}" if str(folder) in GAMES else str(folder))
    click.echo(printable(f"Wrote {', '.join(map(str, paths))}."))
    opponent = "house:perfect" if language in REFEREES else "house:greedy"
    click.echo(printable(f"Play it:  hegemon play human {opponent} --game {where}"))
    click.echo(printable(f"After each change:  hegemon game check {where}"))


@game.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def list_games(as_json: bool) -> None:
    """List the games that --game takes by name."""
    games = named_games()
    if as_json:
        rows = [{"name": name, "table_sizes": games[name].table_sizes} for name in games]
        click.echo(json.dumps({"games": rows}))
        return
    width = max(map(len, games))
    for name, rules in games.items():
        sizes = ", ".join(map(str, rules.table_sizes))
        sizes += " player" if sizes == "1" else " players"
        click.echo(f"{name:{width}}  {sizes:22} {rules.title}")
    if len(games) == len(GAMES):
        _games.note(f"OpenSpiel has more games. {openspiel.INSTALL}")


@game.command()
@click.argument("source", metavar="GAME", type=GameType())
@options_option
@click.option("--players", type=int, help="Check only this table size.")
@click.option("--seed", type=int, default=1, show_default=True, help="Of the first game.")
@click.option(
    "--games",
    type=click.IntRange(min=1),
    help="How many at each size. By default, the whole check ends within 30 s.",
)
@_games.sandbox_option
def check(
    source: str,
    options: tuple[str, ...],
    players: int | None,
    seed: int,
    games: int | None,
    sandbox: str,
) -> None:
    """Look for faults in a game, by playing it at random at every table size.

    GAME is a folder, or a name from `hegemon game list`. A folder's own house bots and starters
    must also pass the upload check. Each different fault is reported, and the exit code is then 1.
    """
    chosen = read_options(source, options)
    sizes = find_game(source).table_sizes if players is None else [table_size(source, players)]
    with ExitStack() as stack:
        open_sandbox = cache(lambda: stack.enter_context(_games.open_series(sandbox)).sandbox)
        whole = WholeCheck(source, chosen, sizes, open_sandbox, seed, games)
        whole.written_options, whole.progress = options, stack.enter_context(_games.status())
        try:
            for text in whole.lines():
                click.echo(printable(text))
        except GameError as error:
            raise click.ClickException(printable(str(error))) from None
    if whole.faults:
        raise SystemExit(1)
