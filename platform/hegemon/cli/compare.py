import json
from pathlib import Path

import click

from arena.compare import run_test
from arena.reports.scoreboard import Scoreboard
from arena.seating import Layout
from arena.series import Played
from arena.text import counted, printable
from hegemon_kit.statistics import DEFAULT_MAX_GAMES, SequentialTest, Verdict

from . import _games
from ._game_options import bots_game_option, choose_game, options_option, read_options, table_size
from ._replays import replay_saver

_COLORS = {Verdict.BETTER: "green", Verdict.WORSE: "red", Verdict.UNDECIDED: "yellow"}


@click.command()
@click.argument("new")
@click.argument("old")
@click.option(
    "--players",
    type=int,
    help="The table's size. NEW takes one seat, and OLD all the others. [default: the smallest]",
)
@click.option(
    "--max-games",
    type=int,
    default=DEFAULT_MAX_GAMES,
    show_default=True,
    help="Stop, undecided, after this many games.",
)
@bots_game_option
@options_option
@_games.seed_option
@_games.jobs_option
@_games.clock_options
@_games.sandbox_option
@_games.replays_option
@_games.json_option
def compare(
    new: str,
    old: str,
    players: int | None,
    max_games: int,
    given_game: str | None,
    options: tuple[str, ...],
    seed: int,
    jobs: int,
    move_ms: int | None,
    bank_ms: int | None,
    sandbox: str,
    replays: Path | None,
    as_json: bool,
) -> None:
    """Is NEW better than OLD? Play from every seat, until the answer is clear.

    The verdict is better, worse or undecided. Equal bots are called different at most 5% of the
    time. NEW and OLD are bots, named as for `hegemon play`.

    \b
    Example:
      hegemon compare my_bot my_old_bot
    """
    game = choose_game(given_game, [new, old])
    layout = Layout(table_size(game, players))
    if max_games < layout.games:
        raise click.BadParameter(f"one match takes {layout.games} games.", param_hint="--max-games")
    conditions = _games.conditions(game, read_options(game, options), move_ms, bank_ms)

    with _games.open_series(sandbox, jobs) as series:
        loaded = _games.load_all(series.sandbox, [new, old], game)
        board = Scoreboard([loaded[new], *[loaded[old]] * (layout.slots - 1)], conditions)
        test, keep = SequentialTest(layout.games, max_games), replay_saver(replays)
        with _games.keeping_results(board) as stop, _games.progress_bar() as bar:
            task = bar.add_task("Comparing", total=max_games)

            def show(played: Played) -> None:
                keep(played)
                forfeits = sum(_forfeits(board))
                alarm = f", {counted(forfeits, 'forfeit').upper()}" if forfeits else ""
                bar.update(task, advance=1, description=_lead(test) + alarm)

            run_test(test, board, series, seed, show)

    _games.report_forfeits(board)
    if as_json:
        _print_json(test, board, seed)
    elif test.games:
        _print_verdict(test, board, seed)
    if stop.exit_code:
        raise SystemExit(stop.exit_code)


def _forfeits(board: Scoreboard) -> tuple[int, int]:
    new, *old = (reasons.total() for reasons in board.forfeits)
    return new, sum(old)


def _lead(test: SequentialTest) -> str:
    return f"{round(test.elo):+} Elo (95% interval {test.interval_in_words})"


def _print_json(test: SequentialTest, board: Scoreboard, seed: int) -> None:
    summary = {
        "verdict": test.verdict,
        "elo": round(test.elo, 1),
        "interval": [round(end, 1) for end in test.interval],
        "games": test.games,
        "seed": seed,
        "forfeits": dict(zip(("new", "old"), _forfeits(board), strict=True)),
    }
    if test.repeats.count:
        summary["repeated_games"] = test.repeats.count
    click.echo(json.dumps(summary))


def _print_verdict(test: SequentialTest, board: Scoreboard, seed: int) -> None:
    new, old, *_ = (bot.name for bot in board.table)
    if test.verdict is Verdict.UNDECIDED:
        headline = f"Undecided: {new} is not clearly better or worse than {old}."
    else:
        headline = f"{test.verdict.title()}: {new} is {test.verdict} than {old}."
    click.secho(printable(headline), fg=_COLORS[test.verdict], bold=True)
    click.echo(f"{_lead(test)} after {counted(test.games, 'game')}, with --seed {seed}")

    _games.report_repeats(test.repeats)
    if test.verdict is Verdict.UNDECIDED and test.finished:
        if test.repeats.exhausted:
            click.echo(
                f"It stopped, as more games would only repeat these. {printable(new)} scored "
                f"{test.score:.0%} in them. For more evidence, let a bot choose at random between "
                "equally good moves."
            )
        elif test.games + board.layout.games > test.max_games:
            click.echo("More games may decide it: raise --max-games.")
        else:
            click.echo(
                f"Any difference is under {test.gain_sought:.0f} Elo. Raise --max-games to find it."
            )
    if any(_forfeits(board)):
        by_new, by_old = _forfeits(board)
        warning = f"Forfeits count as losses here: {by_new} by {new}, {by_old} by {old}."
        click.secho(printable(f"{warning} Fix them before you trust this."), fg="red", bold=True)
