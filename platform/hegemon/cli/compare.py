import json
from pathlib import Path
from statistics import fmean

import click

from arena.compare import run_test
from arena.reports.scoreboard import Scoreboard
from arena.series import LocalSeries, Played
from arena.text import counted, printable
from hegemon_kit.rules import Json
from hegemon_kit.sequential import DEFAULT_MAX_GAMES, ScoreTest, SequentialTest, Verdict, new_test
from hegemon_kit.statistics import in_figures

from . import _games
from ._game_options import bots_game_option, choose_game, options_option, read_options, shape_for
from ._replays import replay_saver

_COLORS = {Verdict.BETTER: "green", Verdict.WORSE: "red", Verdict.UNDECIDED: "yellow"}


@click.command()
@click.argument("new")
@click.argument("old")
@click.option(
    "--players",
    type=int,
    help="The table's size. NEW takes one side, and OLD all the others. [default: the smallest]",
)
@click.option(
    "--max-games",
    type=int,
    default=DEFAULT_MAX_GAMES,
    show_default=True,
    help="Stop, undecided, after this many games.",
)
@click.option(
    "--require",
    type=click.Choice(["better", "not-worse"]),
    help="Exit with 1 unless this is shown. not-worse allows a loss too small to measure.",
)
@bots_game_option
@options_option
@_games.openings_option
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
    require: str | None,
    given_game: str | None,
    options: tuple[str, ...],
    openings: str | None,
    seed: int,
    jobs: int,
    move_ms: int | None,
    bank_ms: int | None,
    sandbox: str,
    replays: Path | None,
    as_json: bool,
) -> None:
    """Is NEW better than OLD? Play on every side, until the answer is clear.

    The verdict is better, worse or undecided. Equal bots are called different at most 5% of the
    time. In a solo or cooperative game, both play the same deals. NEW and OLD are bots, named as
    for `hegemon play`.

    \b
    Example:
      hegemon compare my_bot my_old_bot
    """
    game = choose_game(given_game, [new, old])
    conditions = _games.conditions(game, read_options(game, options), move_ms, bank_ms)
    shape = shape_for(game, conditions.options, players)
    conditions = _games.with_openings(conditions, sum(map(len, shape.sides)), openings)
    test = new_test(shape, max_games)
    if max_games < (games := test.games_a_match):
        raise click.BadParameter(f"one match takes {games} games.", param_hint="--max-games")

    with _games.open_series(sandbox, jobs) as series:
        loaded = _games.load_all(series.sandbox, [new, old], game)
        board = Scoreboard([loaded[new], *[loaded[old]] * (games - 1)], conditions, shape)
        exit_code = play_test(test, board, series, seed, replays)

    if as_json:
        click.echo(json.dumps(summary_of(test, board, seed)))
    elif test.games:
        print_verdict(test, board, seed)
    if exit_code:
        raise SystemExit(exit_code)
    if require == "better" and test.verdict is not Verdict.BETTER:
        raise click.ClickException("--require better is not met.")
    if require == "not-worse" and not test.is_no_worse:
        most = f"{in_figures(test.largest_loss)}{' Elo' * (test.elo is not None)}"
        doubt = f" It is not shown that any loss is under {most}." * bool(test.largest_loss)
        is_open = test.verdict is Verdict.UNDECIDED
        raise click.ClickException(f"--require not-worse is not met.{doubt * is_open}")


def play_test(
    test: SequentialTest | ScoreTest,
    board: Scoreboard,
    series: LocalSeries,
    seed: int,
    replays: Path | None = None,
) -> int:
    """Returns an exit code, which is 0 unless it was stopped."""
    keep = replay_saver(replays)
    with _games.keeping_results(board) as stop, _games.progress_bar() as bar:
        task = bar.add_task("Comparing", total=test.max_games)

        def show(played: Played) -> None:
            keep(played)
            forfeits = sum(_forfeits(board))
            alarm = f", {counted(forfeits, 'forfeit').upper()}" if forfeits else ""
            bar.update(task, advance=1, description=_lead(test, board) + alarm)

        run_test(test, board, series, seed, show)
    _games.report_forfeits(board)
    return stop.exit_code


def _forfeits(board: Scoreboard) -> tuple[int, int]:
    new, *old = (reasons.total() for reasons in board.forfeits)
    return new, sum(old)


def _lead(test: SequentialTest | ScoreTest, board: Scoreboard) -> str:
    if isinstance(test, ScoreTest):
        kind = "relative" if board.shape.ranked_by == "relative" else "mean"
        lead = f"{in_figures(test.lead, '+')} in {kind} score"
    else:
        lead = f"{round(test.elo):+} Elo"
    return f"{lead} (95% interval {test.interval_in_words})"


def _means(board: Scoreboard) -> dict[str, float]:
    """Empty if the game has no scores."""
    means = [mean.score for slot in range(len(board.table)) if (mean := board.tally(slot).mean)]
    return {"new": means[0], "old": fmean(means[1:])} if means[1:] else {}


def summary_of(test: SequentialTest | ScoreTest, board: Scoreboard, seed: int) -> Json:
    figures: Json
    if isinstance(test, ScoreTest):
        figures = {"elo": None, "lead": test.lead, "interval": test.interval}
    else:
        figures = {"elo": round(test.elo, 1), "interval": [round(end, 1) for end in test.interval]}
    summary: Json = {
        "verdict": test.verdict,
        **figures,
        "games": test.games,
        "seed": seed,
        "forfeits": dict(zip(("new", "old"), _forfeits(board), strict=True)),
    }
    if means := _means(board):
        summary["mean"] = means
    if test.repeats.count:
        summary["repeated_games"] = test.repeats.count
    return summary


def print_verdict(test: SequentialTest | ScoreTest, board: Scoreboard, seed: int) -> None:
    new, old, *_ = (bot.name for bot in board.table)
    if test.verdict is Verdict.UNDECIDED:
        headline = f"Undecided: {new} is not clearly better or worse than {old}."
    else:
        headline = f"{test.verdict.title()}: {new} is {test.verdict} than {old}."
    click.secho(printable(headline), fg=_COLORS[test.verdict], bold=True)
    click.echo(f"{_lead(test, board)} after {counted(test.games, 'game')}, with --seed {seed}")
    if isinstance(test, ScoreTest) and (means := _means(board)):
        by_new, by_old = map(in_figures, means.values())
        lower = " Lower is better." * board.shape.lower_is_better
        click.echo(printable(f"Mean scores: {by_new} for {new}, {by_old} for {old}.{lower}"))

    _games.report_repeats(test.repeats)
    _games.report_usage(board.usage_by_name())
    if test.verdict is Verdict.UNDECIDED and test.finished:
        if test.repeats.exhausted:
            share = board.tally(0).score.score
            scored = "" if test.elo is None else f"{printable(new)} scored {share:.0%} in them. "
            click.echo(
                f"It stopped, as more games would only repeat these. {scored}"
                "For more evidence, let a bot choose at random between equally good moves."
            )
        elif test.games + test.games_a_match > test.max_games:
            click.echo("More games may decide it: raise --max-games.")
        elif isinstance(test, ScoreTest):
            click.echo("They were level on every deal.")
        else:
            click.echo(
                f"Any difference is under {test.gain_sought:.0f} Elo. Raise --max-games to find it."
            )
    if any(_forfeits(board)):
        own, others = _forfeits(board)
        cost = "count as losses" if board.shape.ranked_by == "wins" else "get the worst score"
        warning = f"Forfeits {cost} here: {own} by {new}, {others} by {old}."
        click.secho(printable(f"{warning} Fix them before you trust this."), fg="red", bold=True)
