import click

from arena import contestants
from arena.check import check as check_contestant
from arena.play.protocol import Clock
from arena.play.referee import Conditions
from arena.reports import Report
from engine.games import DEFAULT_GAME, GAMES

from . import _games

_SIZES = GAMES[DEFAULT_GAME].table_sizes


@click.command()
@click.argument("bot")
@click.option(
    "--players",
    type=click.IntRange(min(_SIZES), max(_SIZES)),
    multiple=True,
    help="Check at this table size only. [default: at all of them]",
)
@_games.clock_options
@_games.sandbox_option
def check(bot: str, players: tuple[int, ...], move_ms: int, bank_ms: int, sandbox: str) -> None:
    """Unpack, build and try a bot exactly as an upload would be. Exit 1 comes with a report.

    \b
    Example:
      hegemon check my_bot/
    """
    sizes = sorted(set(players or _SIZES))
    conditions = Conditions(clock=Clock(move_ms, bank_ms))
    failure: Report | None
    with _games.open_series(sandbox) as series:
        try:
            contestant = contestants.load(series.sandbox, bot, tell=_games.note)
        except contestants.Unplayable as error:
            failure = error.report
            _games.suggest_doctor(series.sandbox, failure)
        else:
            tables = [(size, conditions) for size in sizes]
            failure = check_contestant(series.sandbox, contestant, tables)

    if failure is not None:
        click.secho(f"Failed ({failure.reason})", fg="red", bold=True)
        click.echo(failure)
        raise SystemExit(1)
    click.secho("Passed", fg="green", bold=True, nl=False)
    click.echo(f": {contestant.name} played whole games with {', '.join(map(str, sizes))} players.")
