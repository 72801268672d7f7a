from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from arena import house
from arena.bundles.bundle import BundleError
from arena.bundles.languages import RUNTIMES, suffix_of
from arena.bundles.parameters import split_values, variants
from arena.bundles.settings_file import NAME
from arena.contestants import Unplayable, is_bare_model
from arena.courses.submissions import NAMED, Collection
from arena.games import find_game
from arena.text import printable
from arena.tournaments.archive import STANDINGS
from arena.tournaments.local import LocalTournament, TooFewPassed, named_entry
from arena.tournaments.output_folder import ARCHIVE, PAIRS, REPORT, OutputFolder, UnusableFolder
from arena.tournaments.plan import DEFAULT_CASES, DEFAULT_DEALS, Format, InvalidPlan
from arena.tournaments.state import TournamentState, tie_breaks
from hegemon_kit.statistics import ANCHOR_ELO, in_figures

from . import INTERRUPTED, _games
from ._game_options import (
    bots_game_option,
    choose_game,
    options_option,
    read_options,
    shape_for,
    table_size,
)
from ._submissions import at_least_two


@click.command()
@click.argument(
    "entries",
    metavar="[FOLDER] [BOT@NAME=VALUES | model:NAME | house:NAME ...]",
    nargs=-1,
    required=True,
)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help=f"Where to write {STANDINGS}, {ARCHIVE}, {REPORT} and the replays.",
)
@click.option(
    "--format",
    type=click.Choice([str(name) for name in Format]),
    default=str(Format.ROUND_ROBIN),
    show_default=True,
)
@click.option("--players", type=int, help="Seats at a table. [default: the game's smallest]")
@click.option(
    "--deals",
    type=int,
    help="Matches for each table. In a match, each bot plays once on every side. "
    f"[default: {DEFAULT_DEALS}, or {DEFAULT_CASES} cases of a solo or cooperative game]",
)
@click.option(
    "--pairs", is_flag=True, help="In a cooperative game, also play each two bots together."
)
@click.option("--rounds", type=int, help="Of a Swiss tournament. [default: by the number of bots]")
@click.option(
    "--seed",
    type=int,
    help="Repeat the same draw and deals, in trials only: a bot could guess a seed. "
    "[default: a fresh 256-bit secret]",
)
@bots_game_option
@options_option
@_games.openings_option
@_games.jobs_option
@_games.clock_options
@_games.sandbox_option
def tournament(
    entries: tuple[str, ...],
    out: Path,
    given_game: str | None,
    options: tuple[str, ...],
    openings: str | None,
    jobs: int,
    sandbox: str,
    **settings: Any,
) -> None:
    """Run a tournament between the bots in FOLDER: each file or subfolder is one.

    FOLDER can also be a zip, or the download of submissions from Canvas, Moodle, Blackboard,
    Brightspace or Gradescope. Then each student's last attempt is one bot.

    Models and house bots can be named, with a FOLDER or without. If you name models but no house
    bot, the game's anchor joins them. With it, the table has Elo ratings on a ladder's scale.

    BOT@depth=1..4,width=2,5 enters that bot with each combination of these parameters' values.
    A range may have a step, as in 0..1:0.25.

    Bots that fail the check are left out and reported. After Ctrl-C or a crash, the same command
    continues from where it stopped.

    \b
    Examples:
      hegemon tournament submissions/ --out results/
      hegemon tournament submissions/ --out results/ --game connect_four
      hegemon tournament model:small model:large --out results/ --game connect_four
      hegemon tournament my_bot@depth=1..4 --out results/
    """
    named, folders = _sorted_out(entries)
    with _plain_errors(out), _submissions(folders, len(named), out) as found:
        own = {split_values(name)[0] for name in named if not name.startswith(NAMED)}
        paths: list[str | Path] = [*(each.path for each in found.submissions), *own]
        game = choose_game(given_game, paths, by_majority=True)
        named += _anchor_for(named, game)
        submissions = [*found.submissions, *(named_entry(name, game) for name in named)]
        found = found._replace(submissions=submissions)
        rules = find_game(game)
        settings["players"] = table_size(game, settings["players"])
        chosen = read_options(game, options).items()
        settings["options"] = {key: value for key, value in chosen if value != rules.defaults[key]}
        if settings["deals"] is None:
            has_rivals = len(shape_for(game, settings["options"], settings["players"]).sides) > 1
            settings["deals"] = DEFAULT_DEALS if has_rivals else DEFAULT_CASES
        terms = _games.conditions(
            game, settings["options"], settings["move_ms"], settings["bank_ms"]
        )
        output = OutputFolder(out, game)
        if openings is None and (begun := output.read_start()) and not begun.plan.openings:
            openings = "0"
        terms = _games.with_openings(terms, settings["players"], openings)
        settings |= terms.clock.to_json()
        local = LocalTournament(found, terms, settings, output, _games)
        local.plan(submissions)  # refuses bad flags before any bot is built
        with output.locked():
            start = local.earlier_start()
            with _games.open_series(sandbox, jobs) as series:
                start = start or local.begin(series)
                load = partial(_games.load, series.sandbox, game=game)
                state = local.play(series, start, load)

    _print_table(state, output)
    names = (row.entry.name for row in state.standings)
    _games.report_usage((name, output.usage[name]) for name in names if name in output.usage)
    if state.plan.ranked_by != "wins":
        click.echo(tie_breaks(state.plan)[0])
    if output.ratings:
        click.echo(f"Elo is measured from {house.PREFIX}{rules.anchor}, at {ANCHOR_ELO:.0f}.")
    if state.plan.pairs:
        click.echo(f"{PAIRS} has the mean score of each two bots together.")
    if start.failures:
        click.echo(f"Did not run: {', '.join(start.failures)}")
    click.echo(printable(f"Wrote {STANDINGS}, {ARCHIVE}, {REPORT} and the replays to {out}"))


def _sorted_out(entries: Sequence[str]) -> tuple[list[str], list[str]]:
    """The single bots, and the folders of bots. Beside BOT@..., other bots may be named too."""
    has_values = any(split_values(entry)[1] for entry in entries)

    def is_one_bot(entry: str) -> bool:
        is_own = Path(entry, NAME).is_file() or suffix_of(entry) in RUNTIMES
        return entry.startswith(NAMED) or bool(split_values(entry)[1]) or (has_values and is_own)

    try:
        named = {bot: None for entry in filter(is_one_bot, entries) for bot in variants(entry)}
    except BundleError as error:
        raise click.UsageError(str(error)) from None
    return list(named), [entry for entry in entries if not is_one_bot(entry)]


def _submissions(paths: Sequence[str], named: int, out: Path) -> AbstractContextManager[Collection]:
    if paths[1:] or (not paths and named < 2):
        raise click.UsageError(
            "name one FOLDER of bots, or at least two models or house bots, or BOT@NAME=1,2."
        )
    if not paths:
        return nullcontext(Collection([]))
    folder = click.Path(exists=True, path_type=Path)(paths[0])
    if out.resolve().is_relative_to(folder.resolve()) and out.resolve().parent != folder.resolve():
        raise click.UsageError("--out would mix the results with the bots. Name a separate folder.")
    return at_least_two(folder, leave_out=out, others=named)


def _anchor_for(named: Sequence[str], game: str) -> list[str]:
    anchor = find_game(game).anchor
    is_wanted = named and all(map(is_bare_model, named)) and anchor in house.house_bots(game)
    return [house.PREFIX + anchor] if is_wanted else []


@contextmanager
def _plain_errors(out: Path) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        _games.note("\nStopped. Run the same command again to continue.")
        raise SystemExit(INTERRUPTED) from None
    except InvalidPlan as error:
        raise click.UsageError(str(error)) from None
    except Unplayable as error:
        raise click.ClickException(str(error.report)) from None
    except TooFewPassed as error:
        raise click.ClickException(printable(str(error))) from None
    except UnusableFolder as error:
        message = f"cannot use {out}: {error}. For a new tournament, name another --out."
        raise click.ClickException(printable(message)) from None
    except OSError as error:
        raise click.ClickException(
            printable(f"{error.filename or out}: {error.strerror}")
        ) from None


def _print_table(state: TournamentState, output: OutputFolder) -> None:
    standings, ranked_by = state.standings, state.plan.ranked_by
    show_mean = ranked_by != "score" and any(row.mean is not None for row in standings)
    show_mean &= not output.ratings  # Both would not fit.
    written = in_figures if ranked_by == "score" else "{:.1%}".format
    figures = ["Score", *["Mean"] * show_mean, *["Elo"] * bool(output.ratings)]
    figures += "Games", "Forfeits", "Close to ranks"
    table = Table(
        Column("Rank", justify="right"),
        Column("Name", overflow="fold"),
        *(Column(title, justify="right") for title in figures),
        box=box.SIMPLE_HEAD,
    )
    for row in standings:
        table.add_row(
            str(row.rank),
            Text(row.entry.name),
            "" if row.score is None else written(float(row.score)),
            *["" if row.mean is None else in_figures(row.mean)] * show_mean,
            *([f"{output.ratings[row.entry.name].value:.0f}"] if output.ratings else []),
            str(row.games),
            str(output.forfeits(row.entry.name)),
            row.close_in_words,
        )
    Console().print(table)
