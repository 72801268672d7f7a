"""`hegemon game add` and `hegemon game fetch`: a game on its way to a site, and from one."""

import io
import os
import shlex
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import click

from arena import house
from arena.game_tools.referee_trial import require_referee
from arena.games import find_game, has_python_rules, program
from arena.players.player import Conditions
from arena.rules.publishing import files_to_download, unpack
from arena.text import printable
from hegemon_kit.folders import DECLARATIONS
from hegemon_kit.games import GAMES, folder_of, is_name
from hegemon_kit.refereed import RefereedGame, starts_its_bots
from hegemon_kit.rules import GameError
from sandbox.choice import open_sandbox
from sandbox.interface import SandboxError
from sandbox.options import Options

from . import _games, _site
from ._api import MAX_GAME_BYTES, Site, SiteError
from ._game_options import GameType, options_option, read_options, split_options
from ._login import current_site, site_address

_SECONDS_FOR_A_WORKER = 900  # it may have packages to install


@click.command()
@click.argument("game")
@_site.data_option
@options_option
@click.option("--keep-ratings", is_flag=True, help="Keep them although the rules have changed.")
@click.option("--remote", is_flag=True, help="Also open ladders for `hegemon connect`.")
@click.option(
    "--contest",
    "contests",
    multiple=True,
    metavar="SLUG",
    help="Change this contest to the new version too. Repeat it for more.",
)
def add(
    game: str,
    data: Path | None,
    options: tuple[str, ...],
    keep_ratings: bool,
    remote: bool,
    contests: tuple[str, ...],
) -> None:
    """Put a game, or its next version, on a site.

    The site keeps a copy. Anyone can download its rules, its starters and its `public_files`.
    Changed rules or options start new ratings.

    \b
    Example:
      hegemon game add connect_four --data site
    """
    if not is_name(game) and has_python_rules(_folder(game)) and not _has_sandbox():
        _site.load_django(data, default_game=False)
        lines = _add_through_a_worker(_folder(game), options, keep_ratings, contests, remote)
    else:
        lines = _add(
            GameType().convert(game, None, None), data, options, keep_ratings, contests, remote
        )
    for line in lines:
        click.echo(printable(line))


def _add(
    game: str,
    data: Path | None,
    options: Sequence[str],
    keep_ratings: bool,
    contests: Sequence[str],
    remote: bool,
) -> list[str]:
    chosen = read_options(game, options)
    if issubclass(find_game(game), RefereedGame):
        _try_referee(Conditions(game, options=chosen))
    _site.load_django(data, default_game=False)

    from hegemon.games import folders
    from hegemon.lib.refusals import Refused
    from hegemon.operations import hosting, installation

    try:
        with _site.errors(), installation.installation_lock():
            added = hosting.add_game(
                game, chosen, keep_ratings=keep_ratings, contests=contests, remote=remote
            )
    except (Refused, GameError, SandboxError) as error:
        raise click.ClickException(printable(str(error))) from None

    first, *rest = hosting.told(added, _site.known_address() or "")
    lines, version = [first], added.version
    if added.is_new and version.file:
        stored, public = folders.read(Path(version.source)).files, files_to_download(version.source)
        lines.append(f"Stored, for anyone to download: {_tops(public)}")
        if private := stored.keys() - public:
            lines.append(f"Stored, and kept private: {_tops(private)}")
        tops = {Path(name).parts[0] for name in stored}
        if left_out := {path.name for path in Path(game).glob("[!._]*")} - tops:
            lines.append(f"Left out: {_tops(left_out)}")
    return lines + rest


def _folder(game: str) -> Path:
    try:
        return Path(folder_of(game))
    except GameError as error:
        raise click.BadParameter(printable(str(error)), param_hint="GAME") from None


def _has_sandbox() -> bool:
    """A container that only serves pages has no Docker, but may be able to confine a process."""
    with suppress(SandboxError):
        return bool(program.sandbox_for_games())
    with suppress(SandboxError), open_sandbox("local", Options.from_environment()) as local:
        if local.confined:
            program.use_sandbox("local", Options.from_environment())
        return local.confined
    return False


def _add_through_a_worker(
    folder: Path, options: Sequence[str], keep_ratings: bool, contests: Sequence[str], remote: bool
) -> list[str]:
    from hegemon.jobs.errands import Unanswered
    from hegemon.lib.refusals import Refused
    from hegemon.operations import game_uploads

    _games.note("Here is no sandbox for the game's code, so a worker will add it.")
    try:
        upload = game_uploads.store(folder, folder.name)
        errand = upload.pk, split_options(options), keep_ratings, list(contests), remote
        try:
            return game_uploads.add.if_ready(*errand)[1:]
        except Unanswered as unanswered:
            unanswered.wait(_SECONDS_FOR_A_WORKER)
            return game_uploads.add.if_ready(*errand)[1:]
        finally:
            upload.delete()
    except Unanswered:
        message = "no worker has added the game. Start the site, or run this where a worker runs."
        raise click.ClickException(message) from None
    except Refused as refusal:
        raise click.ClickException(printable(str(refusal))) from None


def _try_referee(conditions: Conditions) -> None:
    """Where it cannot be tried, as in a container that only serves pages, a worker is the first."""
    kind = os.environ.get("HEGEMON_SANDBOX", "auto")
    try:
        with open_sandbox(kind, Options.from_environment(), _games.note) as sandbox:
            if not sandbox.confined:
                raise SandboxError("This machine has no sandbox.")
            require_referee(sandbox, conditions)
    except SandboxError as error:
        _games.note(f"The referee was not tried here. {error}", "yellow")
    except GameError as error:
        raise click.ClickException(printable(f"the game was not added. {error}")) from None


@click.command()
@click.argument("name")
@click.option("--site", "address", metavar="URL", help="[default: where you are logged in]")
@click.option("--version", type=click.IntRange(1), help="[default: that of the open ladders]")
@click.option("--out", type=click.Path(path_type=Path), help="A new folder. [default: NAME-vN]")
def fetch(name: str, address: str | None, version: int | None, out: Path | None) -> None:
    """Download a site's game, to play it on this machine.

    \b
    Example:
      hegemon game fetch my_game
    """
    site = Site(site_address(address), None) if address else current_site()
    current = {game.name: game.current_version for game in site.hosted_games()}
    if name not in current:
        raise SiteError(f"The site has no game {name}. Its games are: {', '.join(current)}.")
    version = version or current[name]
    folder = out or Path(f"{name}-v{version}")
    if folder.exists():
        raise SiteError(f"{folder} exists, so nothing was written. Name a new folder with --out.")
    _unpack(site.game_folder(name, version), folder)
    click.echo(printable(f"Wrote {folder}. Hegemon's commands run its code only in the sandbox."))
    you, opponent = "human", "house:random"
    if (folder / DECLARATIONS).is_file():  # which holds no code
        with suppress(GameError):
            opponent = house.weakest(str(folder.resolve())) or "my_bot"
            you = "my_bot" if starts_its_bots(find_game(str(folder.resolve()))) else you
    where = shlex.quote(f"./{folder}" if str(folder) in GAMES else str(folder))
    click.echo(printable(f"Play it:  hegemon play {you} {opponent} --game {where}"))


def _tops(names: Iterable[str]) -> str:
    """A game's own bots are named one by one, and other folders as a whole."""
    paths = (Path(name).parts for name in names)
    return ", ".join(sorted({"/".join(path[: 1 + (path[0] == "bots")]) for path in paths}))


def _unpack(content: bytes, folder: Path) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_GAME_BYTES:
                raise zipfile.BadZipFile
            unpack(archive, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise SiteError("What the site sent is not a game's zip. Tell its operator.") from None
    except OSError as error:
        raise SiteError(f"Cannot write {folder}: {error.strerror}. Use --out.") from None
