import json
from collections import Counter
from typing import BinaryIO

import click
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from arena.pgn import is_pgn
from arena.ratings.files import read_results
from arena.ratings.fitting import fit_for
from arena.ratings.pgn import read_pgn
from arena.ratings.records import PROVISIONAL_GAMES, Entrant
from arena.ratings.table import RankedEntrant, Ratings
from arena.ratings.totals import LadderTotals
from arena.spreadsheets import InvalidTable, decode
from arena.text import counted, printable
from hegemon_kit.sides import Shape, rivals
from hegemon_kit.statistics import in_figures


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option(
    "--encoding", metavar="NAME", help="The file's encoding, if not Unicode: cp1251, gbk and so on."
)
@click.option("--json", "as_json", is_flag=True, help="Print the table as JSON.")
def rate(file: BinaryIO, encoding: str | None, as_json: bool) -> None:
    """Recompute a ladder's table from its downloaded results.

    FILE is CSV, even as a spreadsheet has saved it, JSON lines, or chess games as PGN. Use - for
    standard input.

    \b
    Example:
      hegemon rate results.csv
    """
    try:
        text, guess = decode(file.read(), encoding)
        results, left_out = read_pgn(text) if is_pgn(text) else (read_results(text), 0)
    except InvalidTable as error:
        raise click.ClickException(printable(f"{file.name}: {error}")) from None
    if guess:
        click.echo(f"Read as {guess}. If names look wrong, give --encoding.", err=True)
    if left_out:
        games = counted(left_out, "game")
        click.echo(f"Left out: {games} with no result, or of a player against itself.", err=True)
    table = _fit(*results).standings()
    if as_json:
        _print_json(table)
    else:
        _print_table(table, results.shape)


def _fit(entrants: list[Entrant], totals: LadderTotals, shape: Shape | None) -> Ratings:
    shape = shape or rivals(2)
    return fit_for(shape, entrants, totals.version_rows(), totals.rows_to_fit())


def _print_json(table: list[RankedEntrant]) -> None:
    items = [
        {
            "rank": rank,
            "bot_id": entrant.bot_id,
            "version_id": entrant.id,
            "name": entrant.name,
            "elo": rating.elo,
            **({} if rating.is_elo else {"rating": rating.value, "mean": rating.mean}),
            "interval": [rating.low, rating.high],
            "interval_among_rivals": rating.estimate.among_rivals,
            "games": rating.games,
            "score": rating.score,
            "forfeit_rate": rating.forfeit_rate,
            "provisional": rating.provisional,
            "level_with_above": level,
        }
        for rank, entrant, rating, level in table
    ]
    click.echo(json.dumps({"items": items}))


def _print_table(table: list[RankedEntrant], shape: Shape | None) -> None:
    rated, plain = ("Rating", "Mean") if shape else ("Elo", "Score")
    written = in_figures if shape else "{:.0f}".format
    rank_column, *figures = (
        Column(title, justify="right", no_wrap=True)
        for title in ("Rank", rated, "95% interval", "Games", plain, "Forfeits")
    )
    page = Table(rank_column, Column("Bot", overflow="fold"), *figures, box=box.SIMPLE_HEAD)
    names = Counter(line.entrant.name for line in table)
    for rank, entrant, rating, level in table:
        which = f" (bot {entrant.bot_id})" if names[entrant.name] > 1 else ""
        low, high = rating.estimate.among_rivals
        value = f"{written(rating.value)}{'?' if rating.provisional else ' '}"
        interval = (
            "anchor" if entrant.anchor and not shape else f"{written(low)} to {written(high)}"
        )
        score = "" if rating.score is None else f"{rating.score:.1%}"
        page.add_row(
            f"{'=' * level}{rank}",
            Text(printable(entrant.name + which)),
            *((value, interval) if rating.games else ("", "")),
            f"{rating.games:,}",
            score if rating.mean is None else in_figures(rating.mean),
            "" if rating.forfeit_rate is None else f"{rating.forfeit_rate:.1%}",
        )
    Console().print(page)
    if shape and len(shape.sides) == 1:
        click.echo("An interval is measured from the other bots that played the same cases.")
    else:
        click.echo("An interval is measured from the bot's rivals, and not from the anchor.")
    if any(line.level_with_above for line in table):
        click.echo("= not clearly different from the line above")
    if any(line.rating.provisional for line in table):
        click.echo(f"? provisional: fewer than {PROVISIONAL_GAMES} games")
