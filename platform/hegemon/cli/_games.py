"""What the commands that run bots share: their flags, their sandbox and their progress bar."""

import os
import re
import secrets
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from arena import contestants
from arena.cores import available_cores
from arena.deals import MAX_RANDOM_MOVES, Openings
from arena.games import find_game
from arena.models import catalog
from arena.models.accounts import Unavailable, Usage, in_dollars
from arena.players.bot import Contestant
from arena.players.player import Conditions
from arena.reports.report import Report
from arena.reports.scoreboard import Scoreboard
from arena.rules.openings import InvalidOpenings, require_playable, usual_openings
from arena.series import LocalSeries
from arena.text import counted, printable
from hegemon_kit.playthrough import Clock
from hegemon_kit.rules import GameError, Json
from hegemon_kit.statistics import Repeats
from sandbox.choice import KINDS, open_sandbox
from sandbox.interface import Sandbox, SandboxError
from sandbox.options import Options

from . import INTERRUPTED

T = TypeVar("T")
Command = TypeVar("Command", bound=Callable[..., Any])

_SECONDS_BETWEEN_LINES = 3
_A_DAY_MS = 86_400_000

sandbox_option = click.option(
    "--sandbox",
    type=click.Choice(KINDS),
    default="auto",
    show_default=True,
    envvar="HEGEMON_SANDBOX",
    is_eager=True,  # as a game's folder is loaded in it, in this process and in its children
    callback=lambda context, option, kind: os.environ.update(HEGEMON_SANDBOX=kind) or kind,
    help="Where bots and the game run. auto uses Docker if it works.",
)
seed_option = click.option(
    "--seed",
    type=int,
    default=lambda: secrets.randbelow(10**12),
    help="Repeat the same deals, seats and bot seeds. [default: a new one, which is printed]",
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    default=available_cores,
    help="Games that compute at a time. [default: one for each core]",
)
replays_option = click.option(
    "--replays",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write 0001.json, 0001.seat0.log and so on into this folder. "
    "Games that are there already move to a subfolder.",
)
openings_option = click.option(
    "--openings",
    metavar="N|FILE",
    help="Begin each deal with N random moves, or from a book: PGN, EPD, or a folder of replays. "
    "0 for none. [default: 2 moves for each seat in a game without chance; none in `play`]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def clock_options(command: Command) -> Command:
    for flag, usual, text in (
        ("--bank-ms", Clock().bank_ms, "Time for a whole game, beyond the free time."),
        ("--move-ms", Clock().move_ms, "Free time for each decision."),
    ):
        limits = click.IntRange(0, _A_DAY_MS)
        text += f" [default: {usual}, unless the game has its own]"
        command = click.option(flag, type=limits, metavar="MS", help=text)(command)
    return command


def conditions(game: str, options: Json, move_ms: int | None, bank_ms: int | None) -> Conditions:
    own = Clock(*find_game(game).default_clock(options))
    clock = Clock(
        own.move_ms if move_ms is None else move_ms, own.bank_ms if bank_ms is None else bank_ms
    )
    return Conditions(game, clock, options=options)


def with_openings(terms: Conditions, players: int, written: str | None) -> Conditions:
    """`written` is the flag's value."""
    rules, options = terms.rules, terms.options
    try:
        if written is None:
            return replace(terms, openings=usual_openings(rules, players, options))
        if not (is_number := re.fullmatch(r"-?[0-9]{1,20}", written)):
            from arena import books  # only now, as most commands never need it

            book = books.read_book(books.files_at(Path(written)), terms.game, players, options)
            note(f"The openings come from {book}.")
            return replace(terms, openings=book)
        if not 0 <= (moves := int(is_number[0])) <= MAX_RANDOM_MOVES:
            raise InvalidOpenings(f"Give 0 to {MAX_RANDOM_MOVES} moves, not {moves}.")
        require_playable(rules, players, options, openings := Openings(moves))
        return replace(terms, openings=openings)
    except InvalidOpenings as error:
        raise click.BadParameter(printable(str(error)), param_hint="--openings") from None
    except GameError as error:
        raise click.ClickException(printable(f"{error}\nNo bot is at fault.")) from None


def note(text: str, color: str | None = None) -> None:
    """Tell the person something on stderr, which leaves stdout to the result."""
    click.secho(printable(text), err=True, fg=color)


@contextmanager
def open_series(kind: str, jobs: int = 1) -> Iterator[LocalSeries]:
    try:
        calls = catalog.number(catalog.CALLS)
    except catalog.InvalidModel as error:
        raise click.UsageError(str(error)) from None
    # Treated as Ctrl-C, a `kill` also keeps the finished games and leaves no container.
    former_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        options = Options.from_environment()
        with open_sandbox(kind, options, progress=note) as sandbox:
            note(sandbox.explanation)
            if not sandbox.confined:
                note("Warning: bots can read your files and use your network.", "yellow")
            yield LocalSeries(sandbox, options, jobs, calls)
    except Unavailable as error:
        raise click.ClickException(printable(str(error))) from None
    except SandboxError as error:
        raise click.ClickException(printable(f"the sandbox failed: {error}")) from None
    except GameError as error:
        lines = [str(error), *getattr(error, "__notes__", ()), "No bot is at fault."]
        raise click.ClickException(printable("\n".join(lines))) from None
    finally:
        signal.signal(signal.SIGTERM, former_handler)


def load(sandbox: Sandbox, bot: str, game: str, **options: Any) -> Contestant:
    try:
        return contestants.load(sandbox, bot, game=game, **options)
    except contestants.Unplayable as error:
        suggest_doctor(sandbox, error.report)
        raise click.ClickException(printable(f"{bot} cannot play.\n{error.report}")) from None


def suggest_doctor(sandbox: Sandbox, failure: Report) -> None:
    if failure.reason == "build" and sandbox.name == "local":
        failure.cure += " If a library is missing, `hegemon doctor` says what to install."


def load_all(sandbox: Sandbox, bots: Iterable[str], game: str) -> dict[str, Contestant]:
    """Each bot once. Different bots of one name, as new/bot.py and old/bot.py, go by their path."""
    loaded = {bot: load(sandbox, bot, game) for bot in dict.fromkeys(bots)}
    names = Counter(contestant.name for contestant in loaded.values())
    return {
        bot: replace(contestant, name=printable(bot)) if names[contestant.name] > 1 else contestant
        for bot, contestant in loaded.items()
    }


@dataclass
class EarlyStop:
    exit_code: int = 0


@contextmanager
def keeping_results(board: Scoreboard) -> Iterator[EarlyStop]:
    """End a series early on Ctrl-C or a failure, so that the caller can still print the result."""
    stop = EarlyStop()
    try:
        yield stop
    except KeyboardInterrupt:
        stop.exit_code = INTERRUPTED
    except (SandboxError, GameError, click.ClickException) as error:
        if not board.games:
            raise
        note(f"Error: {error}", "red")
        stop.exit_code = 1
    if stop.exit_code:
        note(f"\nStopped after {counted(board.games, 'game')}.")


def progress_bar(*, hidden: bool = False) -> Progress:
    console = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=hidden or not console.is_terminal,
    )


@contextmanager
def status() -> Iterator[Callable[[str], object]]:
    """Gives a function that says what is being done. A log gets a line now and then."""
    if (console := Console(stderr=True)).is_terminal:
        with console.status("") as line:
            yield lambda text: line.update(Text(text))
        return
    last = time.monotonic()

    def now_and_then(text: str) -> None:
        nonlocal last
        if time.monotonic() > last + _SECONDS_BETWEEN_LINES:
            note(f"{text}...")
            last = time.monotonic()

    yield now_and_then


def track(steps: Iterable[T], title: str, total: int, done: int = 0) -> Iterator[T]:
    with progress_bar() as bar:
        yield from bar.track(steps, total, completed=done, description=title)


def report_repeats(repeats: Repeats) -> None:
    if repeats.count:
        click.echo(
            f"{counted(repeats.count, 'game')} repeated an earlier game move for move. "
            "Repeats count in the score, but are not new evidence."
        )


def report_usage(usage: Iterable[tuple[str, Usage]]) -> None:
    """By name. A model with no price has no cost."""
    for name, own in usage:
        cost = f" and {in_dollars(own.dollars_a_game)}" * bool(own.dollars)
        click.echo(
            f"{printable(name)}: {own.tokens_a_game:,} tokens{cost} a game. "
            f"Illegal answers: {own.illegal:,} of {own.answers:,} ({own.illegal_share:.1%})."
        )


def report_forfeits(board: Scoreboard) -> None:
    for slot, (number, report) in sorted(board.first_forfeits.items()):
        name, forfeits = board.table[slot].name, board.forfeits[slot]
        reasons = ", ".join(f"{reason}: {games}" for reason, games in forfeits.items())
        games = counted(forfeits.total(), "game")
        note(f"\n{name} forfeited {games} ({reasons}), first game {number + 1}:", "red")
        note(str(report))
    if board.error_in_copies:
        note("\nA bot met an error in the game while it looked ahead, and played on.", "yellow")
        note(printable(board.error_in_copies))
