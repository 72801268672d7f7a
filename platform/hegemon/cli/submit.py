import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click

from arena import contestants
from arena.bundles.bundle import BundleError
from arena.bundles.packing import pack
from arena.bundles.parameters import split_values, write_values
from arena.bundles.unpacking import unpack
from arena.games import find_game
from arena.text import printable
from hegemon_kit.folders import DECLARATIONS, GAME_FILE
from hegemon_kit.games import DEFAULT_GAME

from . import INTERRUPTED
from ._api import Site, SiteError, SubmittedBot, VersionOnSite
from ._game_options import GameType
from ._games import note
from ._login import current_site

_MINUTES_TO_WAIT = 15  # enough for a site to build a language's image first


@click.command()
@click.argument("bot")
@click.option(
    "--name", help="Use an existing bot's name to add a version. [default: BOT's own name]"
)
@click.option("--contest", metavar="SLUG", help="Enter this contest, and not the open ladders.")
@click.option(
    "--game",
    metavar="NAME",
    help="Which of the site's games it plays. [default: as in its hegemon.toml]",
)
@click.option("--ladders", metavar="SLUGS", help="Only these, such as 2p,3p. [default: all]")
@click.option("--note", "words", default="", help="What changed, for the version's page.")
def submit(
    bot: str,
    name: str | None,
    contest: str | None,
    game: str | None,
    ladders: str | None,
    words: str,
) -> None:
    """Pack a bot, upload it, and wait for the site's check. On failure, report and exit with 1.

    If the check fails, the previous version keeps playing. In a git repository, the site also
    records the commit. Only you, your team and your organisers see that, and the note.

    \b
    Example:
      hegemon submit my_bot --name hannibal
    """
    if contest == "":  # an unset shell variable must not put a contest's entry on show
        raise click.BadParameter("it is empty.", param_hint="--contest")
    site = current_site()
    with tempfile.TemporaryDirectory(prefix="hegemon-") as folder, tempfile.TemporaryFile() as file:
        try:
            path, values = split_values(bot)
            own_name, source = contestants.locate(path, DEFAULT_GAME)
            bundle = unpack(source, Path(folder, "bot"))
            write_values(bundle, values)
        except (contestants.Unplayable, BundleError) as error:
            raise click.ClickException(printable(f"{bot} cannot be sent.\n{error}")) from None
        for remark in bundle.notes:
            note(remark)
        pack(bundle, file)
        file.seek(0)
        name = printable(own_name if name is None else name)
        game = _name_on_site(game) if game else contestants.declared_game(source)
        about = {"commit": _commit_of(source, has_changes=bool(values)), "note": printable(words)}
        submitted = site.submit(name, file, contest, game, ladders, **about)

    title = f"{submitted.name}, version {submitted.latest_version.number}"
    note(f"Uploaded {title}. Waiting for its check.")
    try:
        version = _await_check(site, submitted)
    except KeyboardInterrupt:
        note(f"\nThe check continues: {submitted.url}")
        raise SystemExit(INTERRUPTED) from None

    if version.status == "failed":
        reason = f" ({version.report.reason})" if version.report else ""
        click.secho(f"Failed{reason}", fg="red", bold=True)
        click.echo(printable(str(version.report or submitted.url)))
        raise SystemExit(1)
    click.secho("Passed", fg="green", bold=True, nl=False)
    click.echo(printable(f": {title}. Follow it at {submitted.url}"))
    entry = site.entry(submitted) if contest else None
    if entry not in (None, f"{submitted.name} v{version.number}"):
        note(f"Your team's entry is {entry}, so this version is not graded.", "yellow")


def _commit_of(source: Path, *, has_changes: bool) -> str:
    """Empty unless git tracks the bot. It ends in -dirty if the upload differs from it."""
    folder, name = (source, ".") if source.is_dir() else (source.parent, source.name)

    def git(*words: str) -> str:
        command = ["git", "--literal-pathspecs", "-c", "core.fsmonitor=false", *words]
        ended = subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=30)
        return ended.stdout.decode(errors="replace").strip()

    with suppress(OSError, subprocess.SubprocessError):
        if git("ls-files", "--", name):
            has_changes |= bool(git("status", "--porcelain", "--", name))
            return git("rev-parse", "HEAD") + "-dirty" * has_changes
    return ""


def _name_on_site(game: str) -> str:
    """The other commands take a fetched game's folder, so this one does too."""
    if not any(Path(game, name).is_file() for name in (GAME_FILE, DECLARATIONS)):
        return printable(game)
    return find_game(GameType().convert(game, None, None)).name


def _await_check(site: Site, bot: SubmittedBot) -> VersionOnSite:
    version, started = bot.latest_version, time.monotonic()
    while version.status == "checking":
        waited = time.monotonic() - started
        if waited > _MINUTES_TO_WAIT * 60:
            raise SiteError(f"The check is not done after {_MINUTES_TO_WAIT} minutes: {bot.url}")
        time.sleep(min(0.25 + waited / 10, 5))
        version = site.version(bot, version.number)
    return version
