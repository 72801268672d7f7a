import json
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

import click
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from arena.protocol import Clock
from arena.referee import Conditions
from arena.replay_files import ReplayFolder
from arena.scoreboard import Scoreboard
from arena.series import paired_fixtures
from arena.text import counted, printable
from engine.games import DEFAULT_GAME, GAMES

from . import _games


@click.command()
@click.argument("bots", metavar="BOT BOT [BOT [BOT]]", nargs=-1)
@click.option(
    "--games",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    help="How many. Each deal is played once in every rotation of the seats.",
)
@_games.seed_option
@_games.jobs_option
@_games.clock_options
@_games.sandbox_option
@click.option(
    "--replays",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write 0001.json, 0001.seat0.log and so on into this folder.",
)
@_games.json_option
def play(
    bots: tuple[str, ...],
    games: int,
    seed: int | None,
    jobs: int,
    move_ms: int,
    bank_ms: int,
    sandbox: str,
    replays: Path | None,
    as_json: bool,
) -> None:
    """Play games between bots on this machine.

    A BOT is a source file, a folder, an archive, or a house bot such as house:greedy. Game 1 seats
    the bots as given, then seats rotate. Ctrl-C keeps the games that are finished.

    \b
    Example:
      hegemon play my_bot.py house:greedy --games 100 --replays games
    """
    sizes = GAMES[DEFAULT_GAME].table_sizes
    if len(bots) not in sizes:
        raise click.UsageError(f"name {min(sizes)} to {max(sizes)} bots, not {len(bots)}.")
    conditions = Conditions(clock=Clock(move_ms, bank_ms))

    with _games.open_series(sandbox, jobs) as series:
        loaded = {bot: _games.load(series.sandbox, bot) for bot in dict.fromkeys(bots)}
        table = [loaded[bot] for bot in bots]
        board = Scoreboard([contestant.name for contestant in table])
        fixtures = islice(paired_fixtures(table, conditions, seed), games)
        started = time.monotonic()
        try:
            folder = replays and ReplayFolder(replays)
            with closing(series.play(fixtures)) as results, _games.progress_bar() as bar:
                for played in bar.track(results, total=games, description="Playing"):
                    if folder:
                        folder.save(played.number + 1, played.record.replay, played.record.logs)
                    board.add(played)
        except KeyboardInterrupt:
            _games.note(f"Stopped after {counted(board.games, 'game')}.")
        except OSError as error:
            raise click.FileError(str(error.filename or replays), error.strerror) from None
        seconds = time.monotonic() - started

    _games.report_forfeits(board)
    (_print_json if as_json else _print_table)(board, seconds)
    if board.games < games:
        raise SystemExit(_games.INTERRUPTED)


def _print_json(board: Scoreboard, seconds: float) -> None:
    bots = [
        {
            "name": line.name,
            "score": line.score.score,
            "interval": [line.score.low, line.score.high],
            "forfeits": line.forfeits.total(),
        }
        for line in board.lines
    ]
    click.echo(json.dumps({"games": board.games, "seconds": round(seconds, 3), "bots": bots}))


def _print_table(board: Scoreboard, seconds: float) -> None:
    figures = ("Score", "95% interval", "Wins", "Forfeits")
    table = Table(
        "Bot", *(Column(title, justify="right") for title in figures), box=box.SIMPLE_HEAD
    )
    for line in board.lines:
        score, low, high = line.score
        table.add_row(
            Text(printable(line.name)),
            f"{score:.1%}",
            f"{low:.0%} to {high:.0%}",
            str(line.wins),
            str(line.forfeits.total()),
        )
    Console().print(table)
    click.echo(f"{counted(board.games, 'game')} in {seconds:.1f} s")
