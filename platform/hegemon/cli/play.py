import io
import json
import math
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from arena.games import find_game
from arena.players import human
from arena.players.bot import Contestant
from arena.referee import Fixture
from arena.reports.scoreboard import Scoreboard
from arena.results import Scoring
from arena.text import counted, printable
from hegemon_kit.narration import numbers_in_words
from hegemon_kit.rules import Json
from hegemon_kit.sides import Shape
from hegemon_kit.statistics import in_figures
from sandbox.interface import Sandbox

from . import _games
from ._game_options import bots_game_option, choose_game, options_option, read_options, shape_for
from ._replays import replay_saver

if TYPE_CHECKING:
    from ._browser_table import BrowserTables


@click.command()
@click.argument("bots", metavar="BOT [BOT ...]", nargs=-1)
@click.option(
    "--games",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    help="How many. The bots take turns on each side.",
)
@click.option(
    "--players",
    type=int,
    help="Seats at the table, if the sides leave that open. [default: the fewest]",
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
@click.option("--browser", is_flag=True, help="Play the seat of `human` in a web browser.")
def play(
    bots: tuple[str, ...],
    games: int,
    players: int | None,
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
    browser: bool = False,
) -> None:
    """Play games between bots on this machine.

    A BOT is a source file, a folder, an archive, a house bot such as house:greedy, model:NAME,
    or `human` for yourself. Name one for each side. Game 1 seats them as given, then sides
    rotate. A score is the share of opponents beaten, and a tie counts half. The mean is of the
    game's own scores. Ctrl-C keeps the games that are finished.

    \b
    Examples:
      hegemon play my_bot house:greedy --games 100 --replays games
      hegemon play human house:mcts --game connect_four --browser
    """
    game = choose_game(given_game, bots)
    conditions = _games.conditions(game, read_options(game, options), move_ms, bank_ms)
    shape = _shape_for(len(bots), game, conditions.options, players)
    conditions = _games.with_openings(conditions, sum(map(len, shape.sides)), openings or "0")
    has_human = human.NAME in bots

    if browser and bots.count(human.NAME) != 1:
        raise click.UsageError("--browser needs `human` for exactly one of the bots.")
    if browser and shape.has_teams:
        raise click.UsageError("--browser plays one seat, and here a side has more. Leave it out.")
    page = _open_page() if browser else None

    with _games.open_series(sandbox, 1 if has_human else jobs) as series:
        table = _seat(series.sandbox, bots, game, screen=sys.stderr if as_json else sys.stdout)
        board = Scoreboard(table, conditions, shape)
        fixtures = map(_introduced, islice(board.fixtures(seed), None if page else games))
        keep = replay_saver(replays)
        started = time.monotonic()
        with (
            _games.keeping_results(board) as stop,
            closing(
                page.play(series.sandbox, fixtures, games) if page else series.play(fixtures)
            ) as results,
            _games.progress_bar(hidden=has_human) as bar,
        ):
            for played in bar.track(results, total=games, description="Playing"):
                keep(played)
                board.add(played)
        seconds = time.monotonic() - started

    _games.report_forfeits(board)
    if as_json:
        _print_json(board, seconds, seed)
    elif board.games:
        _print_table(board, seconds, seed, game)
    if stop.exit_code:
        raise SystemExit(stop.exit_code)


def _shape_for(bots: int, game: str, options: Json, players: int | None) -> Shape:
    """The smallest table that has a side for each bot."""
    sizes = find_game(game).table_sizes if players is None else [players]
    shapes = {
        len(shape.sides): shape
        for shape in (shape_for(game, options, size) for size in reversed(sizes))
    }
    if bots in shapes:
        return shapes[bots]
    if list(shapes) == [1]:
        raise click.UsageError(
            f"name 1 bot, not {bots}: this game has no opponents. For two, use `hegemon compare`."
        )
    each = ": one for each side" * any(shape.has_teams for shape in shapes.values())
    raise click.UsageError(f"name {numbers_in_words(sorted(shapes))} bots, not {bots}{each}.")


def _introduced(fixture: Fixture) -> Fixture:
    """Tell each person who sits where."""
    names = [bot.name for bot in fixture.seats]
    seats = [
        replace(bot, table=names) if isinstance(bot, human.Human) else bot for bot in fixture.seats
    ]
    return Fixture(seats, fixture.deal, fixture.conditions)


def _open_page() -> "BrowserTables":
    from ._browser_table import BrowserTables  # only now, as it would slow every other start

    return click.get_current_context().with_resource(BrowserTables())


def _seat(sandbox: Sandbox, bots: Sequence[str], game: str, screen: TextIO) -> list[Contestant]:
    if human.NAME in bots and isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # a stray byte is just a typing mistake
    loaded = _games.load_all(sandbox, (bot for bot in bots if bot != human.NAME), game)
    return [
        loaded.get(bot) or human.Human(bot, human.NO_PROGRAM, (), sys.stdin, screen) for bot in bots
    ]


def _print_json(board: Scoreboard, seconds: float, seed: int) -> None:
    bots = []
    for slot, bot in enumerate(board.table):
        tally = board.tally(slot)
        line: Json = {"name": bot.name, "score": None, "interval": None}
        if board.layout.slots > 1:
            line |= {"score": tally.score.score, "interval": tally.score[1:]}
        if (mean := tally.mean) or board.shape.ranked_by != "wins":
            is_bounded = mean and math.isfinite(mean.low)
            line["mean"] = mean and mean.score
            line["mean_interval"] = mean[1:] if mean and is_bounded else None
        line |= board.usage[slot].to_json() if slot in board.usage else {}
        bots.append(line | {"forfeits": board.forfeits[slot].total()})
    summary = {"games": board.games, "seconds": round(seconds, 3), "seed": seed, "bots": bots}
    if repeated := board.tally(0).repeats.count:
        summary["repeated_games"] = repeated
    click.echo(json.dumps(summary))


def _print_table(board: Scoreboard, seconds: float, seed: int, game: str) -> None:
    rows = [_figures(board, slot) for slot in range(len(board.table))]
    figures = (Column(title, justify="right", no_wrap=True) for title in rows[0])
    table = Table(Column("Bot", overflow="fold"), *figures, box=box.SIMPLE_HEAD)
    for bot, row in zip(board.table, rows, strict=True):
        table.add_row(Text(printable(bot.name)), *row.values())
    Console().print(table)
    _games.report_usage(board.usage_by_name())
    if board.shape.lower_is_better:
        click.echo("A lower mean is better.")
    if board.shape.ranked_by != "wins" and any(board.forfeits):
        click.echo(Scoring(board.shape._replace(ranked_by="score")).rule)
    played = f"{counted(board.games, 'game')} of {printable(find_game(game).title)}"
    click.echo(f"{played} in {seconds:.1f} s, with --seed {seed}")
    _games.report_repeats(board.tally(0).repeats)


def _figures(board: Scoreboard, slot: int) -> dict[str, str]:
    """By their columns. What the game is ranked by comes first, with its interval."""
    tally, has_rivals = board.tally(slot), board.layout.slots > 1
    mean, low, high = tally.mean or (None, -math.inf, math.inf)
    means = {"Mean": "" if mean is None else in_figures(mean)}
    if has_rivals and board.shape.ranked_by == "wins":
        score, low, high = tally.score
        figures = {"Score": f"{score:.1%}", "95% interval": f"{low:.0%} to {high:.0%}"}
        figures |= {} if mean is None else means
    else:
        interval = f"{in_figures(low)} to {in_figures(high)}" if math.isfinite(low) else ""
        figures = means | {"95% interval": interval}
    figures |= {"Wins": str(tally.wins)} if has_rivals else {}
    return figures | {"Forfeits": str(board.forfeits[slot].total())}
