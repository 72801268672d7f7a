import click

from arena import contestants
from arena.check import check as check_contestant
from arena.reports.report import Report

from . import _games
from ._game_options import bots_game_option, choose_game, options_option, read_options, table_size


@click.command()
@click.argument("bot")
@click.option(
    "--players",
    type=int,
    multiple=True,
    help="Check at this table size only. [default: at all of them]",
)
@bots_game_option
@options_option
@_games.openings_option
@_games.clock_options
@_games.sandbox_option
def check(
    bot: str,
    players: tuple[int, ...],
    given_game: str | None,
    options: tuple[str, ...],
    openings: str | None,
    move_ms: int | None,
    bank_ms: int | None,
    sandbox: str,
) -> None:
    """Unpack, build and test a bot exactly as a site does. On failure, report and exit with 1.

    \b
    Example:
      hegemon check my_bot/
    """
    game = choose_game(given_game, [bot])
    conditions = _games.conditions(game, read_options(game, options), move_ms, bank_ms)
    sizes = sorted({table_size(game, size) for size in players or conditions.rules.table_sizes})
    tables = [(size, _games.with_openings(conditions, size, openings)) for size in sizes]
    failure: Report | None
    with _games.open_series(sandbox) as series:
        try:
            contestant = contestants.load(series.sandbox, bot, tell=_games.note, game=game)
        except contestants.Unplayable as error:
            failure = error.report
            _games.suggest_doctor(series.sandbox, failure)
        else:
            failure = check_contestant(series.sandbox, contestant, tables, _games.note)

    if failure is not None:
        click.secho(f"Failed ({failure.reason})", fg="red", bold=True)
        click.echo(failure)
        raise SystemExit(1)
    company = "alone" if sizes == [1] else f"with {', '.join(map(str, sizes))} players"
    click.secho("Passed", fg="green", bold=True, nl=False)
    click.echo(f": {contestant.name} played whole games {company}.")
