import io
import json
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from arena.players import human
from arena.players.bot import Contestant
from arena.reports.scoreboard import Scoreboard
from arena.text import counted, printable
from hegemon_kit.games import find_game
from hegemon_kit.narration import sizes_in_words
from sandbox.interface import Sandbox

from . import _games
from ._game_options import bots_game_option, choose_game, options_option, read_options
from ._replays import replay_saver

if TYPE_CHECKING:
    from ._browser_table import BrowserTables


@click.command()
@click.argument("bots", metavar="BOT BOT [BOT ...]", nargs=-1)
@click.option(
    "--games",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    help="How many. The bots take turns in each seat.",
)
@bots_game_option
@options_option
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
    given_game: str | None,
    options: tuple[str, ...],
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

    A BOT is a source file, a folder, an archive, a house bot such as house:greedy, or `human`
    for yourself. Game 1 seats the bots as given, then seats rotate. A score is the share of
    opponents beaten. A tie counts half. Ctrl-C keeps the games that are finished.

    \b
    Examples:
      hegemon play my_bot house:greedy --games 100 --replays games
      hegemon play human house:mcts --game connect_four --browser
    """
    game = choose_game(given_game, bots)
    if len(bots) not in find_game(game).table_sizes:
        raise click.UsageError(f"name {sizes_in_words(find_game(game))} bots, not {len(bots)}.")
    conditions = _games.conditions(game, read_options(game, options), move_ms, bank_ms)
    has_human = human.NAME in bots

    if browser and bots.count(human.NAME) != 1:
        raise click.UsageError("--browser needs `human` for exactly one of the bots.")
    page = _open_page() if browser else None

    with _games.open_series(sandbox, 1 if has_human else jobs) as series:
        table = _seat(series.sandbox, bots, game, screen=sys.stderr if as_json else sys.stdout)
        board = Scoreboard(table, conditions)
        fixtures = islice(board.fixtures(seed), games)
        keep = replay_saver(replays)
        started = time.monotonic()
        with (
            _games.keeping_results(board) as stop,
            closing(
                page.play(series.sandbox, fixtures) if page else series.play(fixtures)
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
    if page:
        page.wait_for_ctrl_c()


def _open_page() -> "BrowserTables":
    from ._browser_table import BrowserTables  # only now, as it would slow every other start

    return click.get_current_context().with_resource(BrowserTables())


def _seat(sandbox: Sandbox, bots: Sequence[str], game: str, screen: TextIO) -> list[Contestant]:
    if human.NAME in bots and isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # a stray byte is just a typing mistake
    loaded = _games.load_all(sandbox, (bot for bot in bots if bot != human.NAME), game)
    names = [loaded[bot].name if bot in loaded else bot for bot in bots]
    return [
        loaded.get(bot)
        or human.Human(bot, human.NO_PROGRAM, names[at:] + names[:at], sys.stdin, screen)
        for at, bot in enumerate(bots)
    ]


def _print_json(board: Scoreboard, seconds: float, seed: int) -> None:
    bots = []
    for slot, bot in enumerate(board.table):
        score, *interval = board.tally(slot).score
        forfeits = board.forfeits[slot].total()
        bots.append({"name": bot.name, "score": score, "interval": interval, "forfeits": forfeits})
    summary = {"games": board.games, "seconds": round(seconds, 3), "seed": seed, "bots": bots}
    if repeated := board.tally(0).repeats.count:
        summary["repeated_games"] = repeated
    click.echo(json.dumps(summary))


def _print_table(board: Scoreboard, seconds: float, seed: int, game: str) -> None:
    figures = (
        Column(title, justify="right", no_wrap=True)
        for title in ("Score", "95% interval", "Wins", "Forfeits")
    )
    table = Table(Column("Bot", overflow="fold"), *figures, box=box.SIMPLE_HEAD)
    for slot, bot in enumerate(board.table):
        tally = board.tally(slot)
        score, low, high = tally.score
        table.add_row(
            Text(printable(bot.name)),
            f"{score:.1%}",
            f"{low:.0%} to {high:.0%}",
            str(tally.wins),
            str(board.forfeits[slot].total()),
        )
    Console().print(table)
    played = f"{counted(board.games, 'game')} of {printable(find_game(game).title)}"
    click.echo(f"{played} in {seconds:.1f} s, with --seed {seed}")
    _games.report_repeats(tally.repeats)
