import json
import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from math import inf
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import click

from arena import contestants, house, starters
from arena.check import check as check_contestant
from arena.game_tools.check import SizeFigures, check_game, check_house_bots
from arena.game_tools.folder_trial import files_not_public
from arena.game_tools.new import REFEREES, write_game
from arena.game_tools.trial import Case, OutOfTime
from arena.games import find_game
from arena.players.bot import Contestant
from arena.players.player import Conditions
from arena.reports.report import Report
from arena.text import counted, printable
from engine import openspiel
from hegemon_kit.games import GAMES, is_name, named_games
from hegemon_kit.refereed import RefereedGame
from hegemon_kit.rules import GameError
from sandbox.interface import Sandbox

from . import _games, _site_games
from ._game_options import GameType, options_option, read_options, table_size

_SECONDS, _LEAST_SECONDS = 23, 2  # for the whole check, and for its bots, with room for a last step


@click.group()
def game() -> None:
    """Write, check and list games, put one on a site, or fetch one.

    \b
    Examples:
      hegemon game new my_game
      hegemon game check my_game
    """


game.add_command(_site_games.add)
game.add_command(_site_games.fetch)


@game.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--language",
    type=click.Choice(["python", *REFEREES], case_sensitive=False),
    default="python",
    show_default=True,
    help="Any other than python writes a referee program, with bots that read plain text.",
)
def new(folder: Path, language: str) -> None:
    """Write a small working game into FOLDER. It never overwrites anything."""
    try:
        paths = write_game(folder, language)
    except FileExistsError as error:
        message = f"{error.filename} exists, so nothing was written. Name a new folder."
        raise click.ClickException(printable(message)) from None
    except OSError as error:
        message = f"cannot write {error.filename}: {error.strerror}. Name another folder."
        raise click.ClickException(printable(message)) from None
    where = shlex.quote(f"./{folder}" if str(folder) in GAMES else str(folder))
    click.echo(printable(f"Wrote {', '.join(map(str, paths))}."))
    opponent = "house:perfect" if language in REFEREES else "house:greedy"
    click.echo(printable(f"Play it:  hegemon play human {opponent} --game {where}"))
    click.echo(printable(f"After each change:  hegemon game check {where}"))


@game.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def list_games(as_json: bool) -> None:
    """List the games that --game takes by name."""
    games = named_games()
    if as_json:
        rows = [{"name": name, "table_sizes": games[name].table_sizes} for name in games]
        click.echo(json.dumps({"games": rows}))
        return
    width = max(map(len, games))
    for name, rules in games.items():
        sizes = ", ".join(map(str, rules.table_sizes))
        sizes += " player" if sizes == "1" else " players"
        click.echo(f"{name:{width}}  {sizes:22} {rules.title}")
    if len(games) == len(GAMES):
        _games.note(f"OpenSpiel has more games. {openspiel.INSTALL}")


@game.command()
@click.argument("source", metavar="GAME", type=GameType())
@options_option
@click.option("--players", type=int, help="Check only this table size.")
@click.option("--seed", type=int, default=1, show_default=True, help="Of the first game.")
@click.option(
    "--games",
    type=click.IntRange(min=1),
    help="How many at each size. By default, the whole check ends within 30 s.",
)
@_games.sandbox_option
def check(
    source: str,
    options: tuple[str, ...],
    players: int | None,
    seed: int,
    games: int | None,
    sandbox: str,
) -> None:
    """Look for faults in a game, by playing it at random at every table size.

    GAME is a folder, or a name from `hegemon game list`. A folder's own house bots and starters
    must also pass the upload check. Each different fault is reported, and the exit code is then 1.
    """
    chosen = read_options(source, options)
    sizes = find_game(source).table_sizes if players is None else [table_size(source, players)]
    faults = 0

    def report(title: str, text: object, players: int, seed: int) -> None:
        nonlocal faults
        faults += 1
        words = [source, "--players", str(players), "--seed", str(seed), "--games", "1"]
        words += [word for option in options for word in ("--option", option)]
        click.echo(printable(f"A fault {title}.\n\n{text}\n"))
        click.echo(printable(f"See it again: hegemon game check {shlex.join(words)}\n"))

    is_refereed = issubclass(find_game(source), RefereedGame)
    with ExitStack() as stack:
        open_sandbox = cache(lambda: stack.enter_context(_games.open_series(sandbox)).sandbox)
        for_referee = open_sandbox() if is_refereed else None
        progress = stack.enter_context(_games.status())
        started = time.monotonic()
        for found in check_game(source, chosen, sizes, seed, games, for_referee, progress):
            if isinstance(found, SizeFigures):
                click.echo(printable(_described(found)))
            else:
                case = found.case
                report(
                    f"with {counted(case.players, 'player')}, {found.place}",
                    found.text,
                    case.players,
                    case.seed,
                )
        if not faults and not is_name(source):  # bots cannot be judged by broken rules
            conditions = _games.conditions(source, chosen, None, None)
            seconds = inf if games else max(_LEAST_SECONDS, _SECONDS - time.monotonic() + started)
            for name, failure in _failing_bots(conditions, sizes, open_sandbox, seconds, progress):
                report(f"in {name}", failure, failure.players or sizes[0], seed)
    case = Case(source, chosen, sizes[0], seed)
    if not faults and not is_refereed and (missing := files_not_public(case)):
        click.echo(printable(f"Authors who download this game cannot play it at home. {missing}"))
    try:
        check_house_bots(source)
    except GameError as error:
        raise click.ClickException(printable(str(error))) from None
    if faults:
        click.echo(
            f"Found {counted(faults, 'fault')}. One can hide another, so check again after a fix."
        )
        raise SystemExit(1)
    click.echo("No fault found.")


def _failing_bots(
    conditions: Conditions,
    sizes: Sequence[int],
    open_sandbox: Callable[[], Sandbox],
    seconds: float,
    progress: Callable[[str], object],
) -> Iterator[tuple[str, Report]]:
    """A site checks neither its house bots, against which it grades, nor its starters."""
    game, tables = conditions.game, [(size, conditions) for size in sizes]
    bots: dict[str, str | Path] = {
        house.PREFIX + name: house.PREFIX + name
        for name, bot in house.house_bots(game).items()
        if bot.source.is_relative_to(game)
    }
    with TemporaryDirectory(prefix="hegemon-") as folder:
        for language in starters.own_starters(game):
            bots[f"starters/{language}"] = Path(folder, language)
            starters.write_starter(language, Path(folder, language), game)
        for done, (name, bot) in enumerate(bots.items()):
            progress(f"The upload check of {name}")
            try:
                contestant = contestants.load(open_sandbox(), bot, game=game)
                failure, used = _check_within(
                    seconds / (len(bots) - done), open_sandbox(), contestant, tables
                )
                seconds -= used
            except OutOfTime:
                seconds -= seconds / (len(bots) - done)
                click.echo(
                    printable(
                        f"No time to finish the upload check of {name}. It had no fault so far."
                    )
                )
                continue
            except contestants.Unplayable as error:
                _games.suggest_doctor(open_sandbox(), failure := error.report)
            if failure:
                yield name, failure
            else:
                click.echo(printable(f"{name} passed the upload check."))


def _check_within(
    seconds: float, sandbox: Sandbox, bot: Contestant, tables: list[tuple[int, Conditions]]
) -> tuple[Report | None, float]:
    """With the time that it took. Raises OutOfTime."""
    started = time.monotonic()

    def mind_the_time(_: float) -> None:
        if time.monotonic() > started + seconds:
            raise OutOfTime

    failure = check_contestant(sandbox, replace(bot, on_move=mind_the_time), tables)
    return failure, time.monotonic() - started


def _described(figures: SizeFigures) -> str:
    games, lengths = len(figures.lengths), figures.lengths
    missed = "".join(f"  No time for {what}.\n" for what in figures.no_time_for)
    if missed:
        missed += "  With --games 1, it takes all the time that it needs.\n"
    if not games and missed:
        return f"{counted(figures.players, 'player')}\n{missed}"
    if not games:
        return (
            f"{counted(figures.players, 'player')}: the referee starts and takes faults. "
            "For whole games, put a bot in bots/.\n"
        )
    shape = figures.shape
    scores = [
        f"{mean:.0%} ±{margin * 100:.0f}"
        if shape.ranked_by == "wins"
        else f"{mean:,.2f} ±{margin:,.2f}"
        for mean, margin in map(figures.side_score, range(len(shape.sides)))
    ]
    whose = "Score" if len(scores) == 1 else "Side scores" if shape.has_teams else "Seat scores"
    endings = figures.endings.most_common(6)
    rows = {
        "Moves": f"{fmean(lengths):,.0f} on average, from {min(lengths):,} to {max(lengths):,}",
        "Endings": ", ".join(f"{reason} {count / games:.0%}" for reason, count in endings),
        "Messages": _sizes(figures.message_bytes),
        "Pictures": _sizes(figures.picture_bytes),
        whose: ", ".join(scores),
    }
    lines = [f"  {title:12} {text}\n" for title, text in rows.items()]
    played = (
        f"{counted(games, 'game')} of {figures.bot}"
        if figures.bot
        else counted(games, "random game")
    )
    return f"{counted(figures.players, 'player')}, {played}\n{''.join(lines)}{missed}"


def _sizes(sizes: list[int]) -> str:
    return f"{fmean(sizes):,.0f} bytes on average, at most {max(sizes):,}" if sizes else "none"
