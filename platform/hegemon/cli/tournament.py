from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from arena import contestants, house, tournaments
from arena.check import check
from arena.courses.submissions import Collection, Submission, digest_of
from arena.deals import derive
from arena.players.protocol import Clock
from arena.referee import Conditions, Contestant, Fixture
from arena.reports import Report
from arena.series import Series
from arena.text import counted, printable
from arena.tournaments import Entry, Format, InvalidPlan, Plan, Standing
from arena.tournaments.archive import STANDINGS
from arena.tournaments.output_folder import (
    ARCHIVE,
    REPORT,
    OutputFolder,
    SavedStart,
    UnusableFolder,
)
from arena.tournaments.plan import DEFAULT_DEALS
from hegemon_kit.games import find_game
from hegemon_kit.values import as_text
from sandbox import Sandbox

from . import INTERRUPTED, _games
from ._game_options import bots_game_option, choose_game, options_option, read_options
from ._submissions import at_least_two

_FILLER_ID = 0

Settings = dict[str, Any]
"""The flags that shape the result, and so must be the same to resume."""


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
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
@click.option("--players", type=int, help="Bots at a table. [default: the game's smallest]")
@click.option(
    "--deals",
    default=DEFAULT_DEALS,
    show_default=True,
    help="For each table. Each is played in every rotation of the seats.",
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
@_games.jobs_option
@_games.clock_options
@_games.sandbox_option
def tournament(
    folder: Path,
    out: Path,
    given_game: str | None,
    options: tuple[str, ...],
    jobs: int,
    sandbox: str,
    **settings: Any,
) -> None:
    """Run a tournament between the bots in FOLDER: each file or subfolder is one.

    FOLDER can also be a zip, or the download of submissions from Canvas, Moodle, Blackboard,
    Brightspace or Gradescope. Then each student's last attempt is one bot.

    Bots that fail the check are left out and reported. After Ctrl-C or a crash, the same command
    continues from where it stopped.

    \b
    Examples:
      hegemon tournament submissions/ --out results/
      hegemon tournament submissions/ --out results/ --game connect_four
    """
    if out.resolve().is_relative_to(folder.resolve()) and out.resolve().parent != folder.resolve():
        raise click.UsageError("--out would mix the results with the bots. Name a separate folder.")
    with _plain_errors(out), at_least_two(folder, leave_out=out) as found:
        submissions = found.submissions
        game = choose_game(given_game, [each.path for each in submissions], by_majority=True)
        rules = find_game(game)
        if settings["players"] is None:
            settings["players"] = rules.table_sizes[0]
        chosen = read_options(game, options).items()
        settings["options"] = {key: value for key, value in chosen if value != rules.defaults[key]}
        terms = _games.conditions(
            game, settings["options"], settings["move_ms"], settings["bank_ms"]
        )
        settings |= terms.clock.to_json()
        output = OutputFolder(out, game)
        plan = _plan(game, submissions, settings)  # refuses bad flags before any bot is built
        with output.locked():
            if start := output.read_start():
                _check_same(start, plan, submissions, settings)
            with _games.open_series(sandbox, jobs) as series:
                start = start or _begin(series.sandbox, game, found, settings, output)
                bots = _load_bots(series.sandbox, game, start.plan, submissions)
                standings = _play(series, game, start, bots, output)

    _print_table(standings, output)
    if start.failures:
        click.echo(f"Did not run: {', '.join(start.failures)}")
    click.echo(printable(f"Wrote {STANDINGS}, {ARCHIVE}, {REPORT} and the replays to {out}"))


@contextmanager
def _plain_errors(out: Path) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        _games.note("\nStopped. Run the same command again to continue.")
        raise SystemExit(INTERRUPTED) from None
    except InvalidPlan as error:
        raise click.UsageError(str(error)) from None
    except UnusableFolder as error:
        message = f"cannot use {out}: {error}. For a new tournament, name another --out."
        raise click.ClickException(printable(message)) from None
    except OSError as error:
        raise click.ClickException(
            printable(f"{error.filename or out}: {error.strerror}")
        ) from None


def _plan(game: str, submissions: Sequence[Submission], settings: Settings) -> Plan:
    rules = find_game(game)
    filler_name, source = contestants.locate(house.filler(game), game)
    filler = Entry(_FILLER_ID, filler_name, digest_of(source) or "")
    plan = Plan(
        Format(settings["format"]),
        tuple(
            Entry(number, name, digest or "")
            for number, (name, _, digest) in enumerate(submissions, _FILLER_ID + 1)
        ),
        players=settings["players"],
        deals=settings["deals"],
        rounds=settings["rounds"],
        filler=filler if settings["players"] > 2 else None,
        clock=Clock(settings["move_ms"], settings["bank_ms"]),
        game=rules.name,
        options=settings["options"],
    )
    plan.check_game(rules)
    return plan


def _conditions(game: str, plan: Plan) -> Conditions:
    return Conditions(game, plan.clock or Clock(), options=plan.options)


def _check_same(
    start: SavedStart, plan: Plan, submissions: Sequence[Submission], settings: Settings
) -> None:
    if (start.plan.game, start.plan.options) != (plan.game, plan.options):
        options = (f" --option {key}={as_text(value)}" for key, value in start.plan.options.items())
        was = f"--game {start.plan.game}{''.join(options) or ' and no --option'}"
        raise UnusableFolder(f"its tournament began with {was}, and needs the same to continue")
    for name, value in start.settings.items():
        if settings.get(name) != value:
            flag = "--" + name.replace("_", "-")
            was = f"no {flag}" if value is None else f"{flag} {value}"
            raise UnusableFolder(f"its tournament began with {was}, and needs the same to continue")
    if changes := start.sources.items() ^ {(name, digest) for name, _, digest in submissions}:
        names = ", ".join(sorted({name for name, _ in changes}))
        raise UnusableFolder(
            f"since its tournament began, these were added, removed or changed: {names}"
        )


def _begin(
    sandbox: Sandbox,
    game: str,
    found: Collection,
    settings: Settings,
    output: OutputFolder,
) -> SavedStart:
    """Check every bot, and fix the plan and the secret."""
    submissions = found.submissions
    plan = _plan(game, submissions, settings)
    sources = {name: digest for name, _, digest in submissions}
    failures = {}
    with _games.progress_bar() as bar:
        for name, path, _ in bar.track(submissions, description="Checking"):
            try:
                if name in found.unreadable:
                    raise contestants.Unplayable(Report("bundle", found.unreadable[name]))
                bot = replace(contestants.load(sandbox, path, game=game), name=name)
                failure = check(sandbox, bot, [(plan.players, _conditions(game, plan))])
            except contestants.Unplayable as error:
                failure = error.report
            if failure:
                failures[name] = failure
                _games.note(f"{name} is left out: {failure.summary}", "yellow")
    output.save_report(failures, sources)

    passed = [submission for submission in submissions if submission.name not in failures]
    if len(passed) < 2:
        raise click.ClickException(
            f"{counted(len(passed), 'bot')} passed the check, and a tournament needs 2. "
            f"See {printable(str(output.folder / REPORT))}."
        )
    plan, seed = _plan(game, passed, settings), settings["seed"]
    tournaments.estimate_games(plan)
    secret = tournaments.new_secret() if seed is None else derive(str(seed).encode(), "tournament")
    output.save_start(start := SavedStart(plan, secret, settings, sources, failures))
    return start


def _load_bots(
    sandbox: Sandbox, game: str, plan: Plan, submissions: Sequence[Submission]
) -> dict[int, Contestant]:
    sources = {name: str(path.absolute()) for name, path, _ in submissions}
    if plan.filler:
        sources[plan.filler.name] = plan.filler.name
    return {
        entry.id: replace(_games.load(sandbox, sources[entry.name], game), name=entry.name)
        for entry in plan.participants
    }


def _play(
    series: Series, game: str, start: SavedStart, bots: dict[int, Contestant], output: OutputFolder
) -> list[Standing]:
    plan, conditions = start.plan, _conditions(game, start.plan)
    estimate = tournaments.estimate_games(plan)
    extra = ", and more to break ties" if plan.format == Format.KNOCKOUT else ""
    _games.note(f"{len(plan.entries)} entries, {plan.format}: {counted(estimate, 'game')}{extra}.")
    _games.note(f"Commitment: {tournaments.commitment(start.secret)}")

    results: dict[int, list[list[int]]] = {}
    state = tournaments.assess(plan, start.secret, results)
    while state.pending:
        games = [
            (match, rotation)
            for match in state.pending
            for rotation in range(plan.players)
            if not output.has_game(match.number, rotation)
        ]
        fixtures = (
            Fixture([bots[entry] for entry in match.seatings[rotation]], match.deal, conditions)
            for match, rotation in games
        )
        drawn = len(state.matches) * plan.players
        title = f"Round {state.round} of {state.rounds}"
        if games:
            _games.note(f"{title}: {drawn - len(games):,} played, {len(games):,} to play now.")
        with closing(series.play(fixtures)) as finished, _games.progress_bar() as bar:
            task = bar.add_task(title, total=max(estimate, drawn), completed=drawn - len(games))
            for played in finished:
                match, rotation = games[played.number]
                output.save_game(match.number, rotation, played.record)
                bar.advance(task)
        latest = {match.number: output.ranks(match) for match in state.pending}
        state.add(latest, output.fingerprints)
        results |= latest

    output.save_report(start.failures, start.sources)
    output.save_result(start, results, state.standings)
    return state.standings


def _print_table(standings: Sequence[Standing], output: OutputFolder) -> None:
    figures = ("Score", "Games", "Forfeits", "Close to ranks")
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
            "" if row.score is None else f"{float(row.score):.1%}",
            str(row.games),
            str(output.forfeits(row.entry.name)),
            row.close_in_words,
        )
    Console().print(table)
