import hashlib
import signal
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import click
import psutil

from arena import contestants
from arena.bundles.parameters import split_values
from arena.bundles.unpacking import unpack
from arena.cores import available_cores
from arena.games import find_game
from arena.players.bot import Contestant
from arena.players.human import NO_PROGRAM
from arena.players.text import TextBot
from arena.text import printable
from sandbox.interface import Limits, Sandbox
from sandbox.unconfined import OwnCommand

from . import _games
from ._game_options import bots_game_option, choose_game
from ._login import current_site
from ._remote_client import RemoteClient


@click.command()
@click.argument("bot")
@click.option("--name", help="[default: BOT's own name]")
@bots_game_option
@click.option("--ladders", metavar="SLUGS", default="", help="Only these. [default: all remote]")
@click.option("--matches", type=click.IntRange(1, 16), default=1, help="At a time. [default: 1]")
@click.option(
    "--run",
    metavar="COMMAND",
    help="Start the bot with this command in the folder BOT, with no sandbox, as for a GPU.",
)
@_games.sandbox_option
def connect(
    bot: str,
    name: str | None,
    given_game: str | None,
    ladders: str,
    matches: int,
    run: str | None,
    sandbox: str,
) -> None:
    """Run a bot on this machine, in a site's remote ladders. Its source stays here.

    Ctrl-C finishes the matches that have begun. A second one leaves at once, and they are
    forfeited unless you connect again in time.

    \b
    Example:
      hegemon connect my_bot
    """
    site, game = current_site(), choose_game(given_game, [bot])
    with _own_command(bot, run, game) if run else _built(bot, sandbox, game) as found:
        place, contestant, digest = found
        terms = {"game": find_game(game).name, "version": digest, "matches": matches}
        name, slugs = (
            printable(contestant.name if name is None else name),
            ladders.replace(",", " "),
        )
        connection = site.connect(terms | {"name": name, "ladders": slugs.split()})
        _games.note(
            f"{connection.name}, version {connection.version}, is connected for "
            f"{', '.join(connection.ladders)}. Follow it at {connection.url}"
        )
        whole_machine = Limits(psutil.virtual_memory().total >> 20, 1024, available_cores(), 1024)
        conditions = replace(_games.conditions(game, {}, None, None), limits=whole_machine)
        with closing(RemoteClient(site, connection, place, contestant, conditions)) as client:
            try:
                client.play()
            except KeyboardInterrupt:
                _games.note("\nFinishing the matches that have begun. Ctrl-C leaves at once.")
                client.play(until_idle=True)
    _games.note("Disconnected.")


@contextmanager
def _built(bot: str, kind: str, game: str) -> Iterator[tuple[Sandbox, Contestant, str]]:
    with _games.open_series(kind) as series:
        contestant = _games.load(series.sandbox, bot, game)
        digest = _digest(bot, game)
        if split_values(bot)[1]:  # Other values make another version.
            digest = hashlib.sha256(ascii((digest, contestant.parameters)).encode()).hexdigest()
        yield series.sandbox, contestant, digest


def _digest(bot: str, game: str) -> str:
    if contestants.is_bare_model(bot):
        return hashlib.sha256(ascii(bot).encode()).hexdigest()
    with tempfile.TemporaryDirectory(prefix="hegemon-") as folder:
        return unpack(contestants.locate(bot, game)[1], Path(folder, "bot")).digest


@contextmanager
def _own_command(bot: str, command: str, game: str) -> Iterator[tuple[Sandbox, Contestant, str]]:
    """Its folder may hold gigabytes, or logs. So only another command makes a new version."""
    if not (folder := Path(bot)).is_dir():
        raise click.BadParameter("with --run, name the folder to run it in.", param_hint="BOT")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    kind = TextBot if find_game(game).speaks_text else Contestant
    contestant = kind(printable(contestants.name_of(folder.resolve())), NO_PROGRAM)
    yield (
        OwnCommand(command, folder),
        contestant,
        hashlib.sha256(ascii(command).encode()).hexdigest(),
    )
