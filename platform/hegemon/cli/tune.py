import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from arena import contestants
from arena.bundles.parameters import EXAMPLE, as_toml, split_values, with_values
from arena.courses.submissions import digest_of
from arena.series import LocalSeries
from arena.text import counted, printable
from hegemon_kit.extras import how_to_install
from hegemon_kit.rules import Json
from hegemon_kit.sequential import DEFAULT_MAX_GAMES, Verdict, new_test

from . import INTERRUPTED, _games
from ._game_options import bots_game_option, choose_game, options_option, read_options, shape_for
from .compare import play_test, print_verdict, summary_of

if TYPE_CHECKING:
    from arena.tuning.trials import Tuning

_PICTURE = "effects.svg"
_MEASURES = {
    "wins": "Score against the old values",
    "score": "Gain in mean score over the old values",
    "relative": "Gain in relative score over the old values",
}


@click.command()
@click.argument("bot")
@click.option(
    "--games", type=click.IntRange(1), default=1000, show_default=True, help="For the search."
)
@click.option(
    "--max-games",
    type=click.IntRange(1),
    default=DEFAULT_MAX_GAMES,
    show_default=True,
    help="For the test after it.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"Where to keep the trials and {_PICTURE}. [default: BOT.tuning]",
)
@click.option("--players", type=int, help="The table's size. [default: the smallest]")
@bots_game_option
@options_option
@_games.openings_option
@_games.seed_option
@_games.jobs_option
@_games.clock_options
@_games.sandbox_option
@_games.json_option
def tune(
    bot: str,
    games: int,
    max_games: int,
    out: Path | None,
    players: int | None,
    given_game: str | None,
    options: tuple[str, ...],
    openings: str | None,
    seed: int,
    jobs: int,
    move_ms: int | None,
    bank_ms: int | None,
    sandbox: str,
    as_json: bool,
) -> None:
    """Find better values for the [parameters] in a bot's hegemon.toml.

    It tries values against the old ones, and then tests the best on fresh deals, as
    `hegemon compare` does. It changes no file of the bot. After Ctrl-C, or with more --games,
    the same command goes on from where it stopped.

    \b
    Example:
      hegemon tune my_bot --games 1000
    """
    try:
        from arena.tuning.search import Search, is_open
        from arena.tuning.trials import Tuning, open_journal, seed_for
    except ImportError as error:
        raise click.ClickException(
            f"tune needs Optuna ({error}). {how_to_install('tune')}"
        ) from None

    game = choose_game(given_game, [bot])
    conditions = _games.conditions(game, read_options(game, options), move_ms, bank_ms)
    shape = shape_for(game, conditions.options, players)
    conditions = _games.with_openings(conditions, sum(map(len, shape.sides)), openings)
    test = new_test(shape, max_games)
    least = 4 * test.games_a_match  # two trials
    if min(games, max_games) < least:
        raise click.UsageError(f"give at least {least} for --games and for --max-games.")
    with _plain_errors(bot):
        declared, old = contestants.parameters_of(bot, game)
        name, source = contestants.locate(split_values(bot)[0], game)
        if not (open_ones := {key: one for key, one in declared.items() if is_open(one)}):
            problem = f"{bot} has no parameter with a min and a max, or with choices."
            where = "Name its folder, with a hegemon.toml. " * source.is_file()
            raise click.ClickException(printable(f"{problem} {where}{EXAMPLE}"))
        out = _folder_for(source, name, out)

        with _games.open_series(sandbox, jobs) as series:
            loaded = _games.load(series.sandbox, bot, game)
            given = click.get_current_context().get_parameter_source("seed")
            terms = digest_of(source), old, repr(conditions), shape
            key = repr((terms, None if given is ParameterSource.DEFAULT else seed)).encode()
            path = out / f"trials-{hashlib.sha256(key).hexdigest()[:12]}.jsonl"
            with open_journal(path, seed) as journal:
                search = Search(open_ones, journal.seed)
                _search(tuning := Tuning(search, journal, loaded, conditions, shape), series, games)
            best = old | search.surface.best()
            picture = _draw(tuning, old, best, out / _PICTURE, _MEASURES[shape.ranked_by])
            changed = {key: value for key, value in best.items() if value != old[key]}
            board = tuning.board_for(best, with_values(name, split_values(bot)[1] | changed))
            # The same trials always get the same test, so a second run gives luck no second chance.
            fresh = seed_for(journal.seed, f"test {len(journal.lines)}")
            if changed:
                _games.note("Testing the best values on fresh deals.")
            exit_code = play_test(test, board, series, fresh) if changed else 0

    if as_json:
        found = {"parameters": best, "old_parameters": old, "search_games": journal.games}
        click.echo(json.dumps(found | summary_of(test, board, fresh)))
    elif not exit_code:
        click.echo(printable(picture))
        if changed:
            print_verdict(test, board, fresh)
        if test.verdict is Verdict.BETTER:
            click.echo(
                printable(f"\nPut these lines in hegemon.toml:\n\n{as_toml(declared, best)}")
            )
        else:
            click.echo("No gain is shown, so keep the old values. To search on, raise --games.")
    if exit_code:
        raise SystemExit(exit_code)


def _folder_for(source: Path, name: str, out: Path | None) -> Path:
    source = source.resolve()
    if out and out.resolve().is_relative_to(source):
        raise click.UsageError("--out would become a part of the bot. Name a folder outside it.")
    is_inside = Path.cwd().is_relative_to(source)
    return out or (source.parent if is_inside else Path()) / f"{name}.tuning"


@contextmanager
def _plain_errors(bot: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        _games.note("\nStopped. Run the same command again to continue.")
        raise SystemExit(INTERRUPTED) from None
    except contestants.Unplayable as error:
        raise click.ClickException(printable(f"{bot} cannot play.\n{error.report}")) from None
    except BlockingIOError:
        raise click.ClickException("the same search is running already.") from None
    except OSError as error:
        message = f"cannot write {error.filename}: {error.strerror}. Name a folder with --out."
        raise click.ClickException(printable(message)) from None


def _search(tuning: "Tuning", series: LocalSeries, games: int) -> None:
    from arena.tuning.trials import AlwaysForfeits

    journal = tuning.journal
    if journal.games:
        _games.note(f"Going on after {counted(journal.games, 'game')}.")
    try:
        with _games.status() as say:
            for _ in tuning.play(series, games):
                trials = counted(len(journal.lines), "trial")
                say(f"Searching: {journal.games:,} of {games:,} games, {trials}")
    except AlwaysForfeits as error:
        _games.report_forfeits(error.board)
        raise click.ClickException(
            "the bot forfeits with its old values. Fix that first."
        ) from None
    if tuning.first_forfeit:
        _games.note(f"\nThe tried values forfeited {counted(tuning.forfeits, 'game')}.", "yellow")
        _games.report_forfeits(tuning.first_forfeit)


def _draw(tuning: "Tuning", old: Json, best: Json, path: Path, measure: str) -> str:
    """Writes the picture, and returns a small one as text."""
    from arena.tuning.effects import as_lines, as_svg, effects_at

    effects = effects_at(tuning.search, best)
    path.write_text(as_svg(effects, old, best, measure), "utf-8")
    return "\n".join(
        [f"Each parameter's effect (higher is better; see {path}):", *as_lines(effects), ""]
    )
