import json
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from math import comb
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from arena import contestants
from arena.bundles.bundle import BundleError
from arena.bundles.unpacking import unpack
from arena.courses.submissions import Collection
from arena.players.player import Conditions
from arena.similarity import code
from arena.similarity.code import Code, Excerpt
from arena.similarity.pairs import CAUTION, Pair, likest_first, worth_showing
from arena.similarity.play import Answers, Quiz
from arena.text import counted, printable

from . import _games
from ._game_options import bots_game_option, choose_game, options_option, read_options, table_size
from ._submissions import at_least_two

_UNFLAGGED_SHOWN = 5


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--starter",
    "starters",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="A bot that you handed out. Like the game's starters, it counts for nothing.",
)
@click.option("--code-only", is_flag=True, help="Do not run the bots.")
@click.option("--show", nargs=2, metavar="A B", help="Print what these two share, side by side.")
@bots_game_option
@options_option
@click.option("--players", type=int, help="Bots at a table. [default: the game's smallest]")
@_games.jobs_option
@_games.clock_options
@_games.sandbox_option
@_games.json_option
def similar(
    folder: Path,
    starters: tuple[Path, ...],
    code_only: bool,
    show: tuple[str, str] | None,
    given_game: str | None,
    options: tuple[str, ...],
    players: int | None,
    jobs: int,
    move_ms: int | None,
    bank_ms: int | None,
    sandbox: str,
    as_json: bool,
) -> None:
    """Find the bots in FOLDER that may be copies of each other, by their code and their play.

    FOLDER is read as by `hegemon tournament`. The results are leads, not proof.

    \b
    Examples:
      hegemon similar submissions/
      hegemon similar submissions.zip --starter handout/ --show "Student One" "Student Two"
    """
    with at_least_two(folder) as found:
        game = choose_game(given_game, [each.path for each in found.submissions], by_majority=True)
        conditions = _games.conditions(game, read_options(game, options), move_ms, bank_ms)
        players = table_size(game, players)
        try:
            handed_out = [code.starter_runs(game), *(_code_of(path).runs for path in starters)]
        except BundleError as error:
            raise click.UsageError(f"--starter is not a bot. {error}") from None

        entries = _read(found, show)
        runs = [each.runs for each in entries.values()]
        ignored = code.union([*handed_out, code.common_runs(runs)])
        if show:
            _print_passages(entries, show, ignored)
            return
        play = None
        if not code_only:
            bots = {name: path for name, path, _ in found.submissions if name in entries}
            play = _compare_play(bots, starters, conditions, players, sandbox, jobs)
    pairs, names = likest_first(code.likeness(runs, ignored), play), list(entries)
    if as_json:
        _print_json(pairs, names)
    else:
        _print_pairs(pairs, names)


def _print_json(pairs: Iterator[Pair], names: Sequence[str]) -> None:
    """A few at a time, as a thousand entries make half a million."""
    rows = (
        pair._asdict() | {"a": names[pair.a], "b": names[pair.b], "flagged": pair.flagged}
        for pair in pairs
    )
    click.echo('{"pairs": [', nl=False)
    for number, some in enumerate(iter(lambda: list(islice(rows, 1000)), [])):
        click.echo(", " * bool(number) + json.dumps(some)[1:-1], nl=False)
    click.echo("]}")


def _code_of(path: Path) -> Code:
    with tempfile.TemporaryDirectory(prefix="hegemon-") as scratch:
        files = unpack(path, Path(scratch)).folder.rglob("*")
        named = ((file.relative_to(scratch).as_posix(), file) for file in files if file.is_file())
        return Code(
            (name, file.read_bytes())
            for name, file in named
            if code.is_compared(name, file.stat().st_size)
        )


def _read(found: Collection, shown: Sequence[str] | None) -> dict[str, Code]:
    entries = {}
    with _games.progress_bar() as bar:
        for name, path, _ in bar.track(found.submissions, description="Reading"):
            try:
                if name in found.unreadable:
                    raise BundleError(found.unreadable[name])
                entries[name] = read = _code_of(path)
                if name not in (shown or ()):  # of which only the runs are needed
                    read.texts, read.prints = {}, {}
            except BundleError as error:
                _games.note(f"{name} is left out: {error}", "yellow")
    if len(entries) < 2:
        raise click.ClickException(f"{counted(len(entries), 'bot')} could be read, and it takes 2.")
    return entries


def _compare_play(
    bots: dict[str, Path],
    starters: Sequence[Path],
    conditions: Conditions,
    players: int,
    sandbox: str,
    jobs: int,
) -> NDArray[np.float64]:
    with _games.open_series(sandbox) as series, _games.progress_bar() as bar:
        quiz = Quiz(series.sandbox, conditions, players, seed=0)

        def ask(name: str, path: Path, bot_seed: int) -> Answers | None:
            try:
                bot = contestants.load(series.sandbox, path, conditions.game, access=lambda _: None)
            except contestants.Unplayable as error:
                _games.note(f"{name} is compared by code only: {error.report.summary}", "yellow")
                return None
            return quiz.ask(bot, bot_seed)

        given = [quiz.ask_starter(), *(ask(str(path), path, 0) for path in starters)]
        threads = ThreadPoolExecutor(jobs)
        try:
            asked = threads.map(ask, bots, bots.values(), range(1, len(bots) + 1))
            answers = list(bar.track(asked, len(bots), description="Playing"))
        finally:
            threads.shutdown(cancel_futures=True)
        return quiz.likeness(answers, list(filter(None, given)))


def _print_pairs(pairs: Iterator[Pair], names: Sequence[str]) -> None:
    shown, flagged = worth_showing(pairs, _UNFLAGGED_SHOWN)
    table = Table(
        *(Column(title, overflow="fold") for title in ("Entry", "Entry")),
        *(Column(title, justify="right") for title in ("Code", "Play", "Flagged")),
        box=box.SIMPLE_HEAD,
    )
    for pair in shown:
        play = "" if pair.play is None else f"{pair.play:.0%}"
        figures = f"{pair.code:.0%}", play, "yes" if pair.flagged else ""
        table.add_row(Text(names[pair.a]), Text(names[pair.b]), *figures)
    Console().print(table)
    click.echo(f"Flagged: {flagged:,} of {counted(comb(len(names), 2), 'pair')}. {CAUTION}")
    click.echo("To see the matching code side by side, add --show and two names.")


def _print_passages(entries: dict[str, Code], names: tuple[str, str], ignored: code.Runs) -> None:
    for name in names:
        if name not in entries:
            known = ", ".join(entries)
            raise click.UsageError(printable(f"No entry is called {name}. There are: {known}."))
    passages = code.passages(entries[names[0]], entries[names[1]], ignored)
    columns = (Column(Text(name), ratio=1, overflow="fold") for name in names)
    table = Table(*columns, expand=True, show_lines=True)
    for sides in passages:
        table.add_row(*map(_numbered, sides))
    Console().print(table if passages else "These two share no code of their own.")
    click.echo(CAUTION)


def _numbered(excerpt: Excerpt) -> Text:
    lines = (f"{at:>4} {line}" for at, line in enumerate(excerpt.lines, excerpt.first_line))
    return Text(printable("\n".join([excerpt.path, *lines])))
