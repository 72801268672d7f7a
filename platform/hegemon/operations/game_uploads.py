"""A game that comes as an upload: it is stored, a worker checks it, and a worker adds it."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from django.conf import settings
from django.utils import timezone
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from arena import contestants, house
from arena.bundles.bundle import BundleError
from arena.bundles.listing import Listing
from arena.bundles.requirements import read_requirements
from arena.bundles.uploads import as_member, list_upload
from arena.deals import Deal
from arena.game_tools.whole_check import WholeCheck
from arena.games import find_game, has_python_rules, typed_options
from arena.games.files import game_files, packages_of
from arena.games.process import process_for
from arena.games.program import sandbox_for_games
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from arena.replays.format import InvalidReplay
from arena.replays.replay import Replay
from arena.text import printable
from hegemon.games import folders
from hegemon.jobs import errands
from hegemon.lib.refusals import Refused
from hegemon_kit.folders import DECLARATIONS, GAME_FILE
from hegemon_kit.playthrough import Clock
from hegemon_kit.rules import GameError, InvalidSetup

from . import hosting, installation
from .models import GameUpload

_KEPT = timedelta(days=7)


def receive(file: BinaryIO, label: str) -> GameUpload:
    """From an archive of the folder, or a lone game.py. It runs none of it. Raises Refused."""
    with tempfile.TemporaryDirectory(prefix="hegemon-") as scratch:
        try:
            _unpack(file, label, Path(scratch))
        except BundleError as error:
            raise Refused(str(error).replace("the bot", "the game")) from None
        return store(Path(scratch), label)


def store(folder: Path, label: str) -> GameUpload:
    try:
        stored = folders.store(folders.read(folder))
    except GameError as error:
        raise Refused(str(error).replace(str(folder), "the upload")) from None
    return GameUpload.objects.create(file=stored, label=printable(label))


def check(upload: GameUpload, for_viewer: Callable[[Replay], str]) -> None:
    """In a worker. It stores the report and, if there is no fault, the name and a sample game."""
    with _folder_of(upload) as folder:
        lines: list[str] = []
        try:
            if _is_sound(folder, lines):
                upload.sample = for_viewer(sample) if (sample := _sample_game(folder)) else ""
                upload.name = find_game(folder).name
        except (GameError, InvalidReplay, InvalidSetup, contestants.Unplayable) as error:
            lines.append(str(error))
        upload.report = printable("\n".join(lines).replace(f"{folder}/", "").replace(folder, "."))
    upload.save(update_fields=["report", "name", "sample"])


@errands.task(keep=timedelta(seconds=30))
def add(
    upload: int,
    options: dict[str, str],
    keep_ratings: bool,
    contests: list[str],
    remote: bool = False,
) -> list[str]:
    """The game's name, and then what a person should be told."""
    if outcome := (row := GameUpload.objects.get(pk=upload)).outcome:
        return list(outcome)  # Added again, it could take the place of a later version.
    with _folder_of(row) as folder:
        try:
            chosen = typed_options(find_game(folder), options)
            with installation.installation_lock():
                added = hosting.add_game(
                    folder, chosen, keep_ratings=keep_ratings, contests=contests, remote=remote
                )
        except GameError as error:
            raise Refused(f"The game was not added. {error}".replace(f"{folder}/", "")) from None
    row.outcome = outcome = [added.version.game_id, *hosting.told(added, settings.PUBLIC_URL or "")]
    row.save(update_fields=["outcome"])
    return outcome


def discard_old() -> None:
    for upload in GameUpload.objects.filter(added__lt=timezone.now() - _KEPT):
        upload.delete()


def _unpack(file: BinaryIO, label: str, into: Path) -> None:
    files = list_upload(as_member(file), label, Listing(settings.BUNDLE_LIMITS))
    if len(files) == 1 and label.lower().endswith(".py"):
        files = {GAME_FILE: next(iter(files.values()))}
    paths = {name: PurePosixPath(name) for name in files if files[name].is_regular}
    tops = [
        path.parent for path in paths.values() if path.name.lower() in (GAME_FILE, DECLARATIONS)
    ]
    outermost = {top for top in tops if not set(top.parents).intersection(tops)}
    if len(outermost) != 1:
        found = ", ".join(sorted(map(str, outermost)))
        problem = (
            f"has several games: {found}" if found else f"has no {GAME_FILE} or {DECLARATIONS}"
        )
        raise Refused(f"The upload {problem}. Send a zip of one game's folder.")
    [top] = outermost
    for name, path in paths.items():
        if path.is_relative_to(top):
            is_main = path.parent == top and path.name.lower() in (GAME_FILE, DECLARATIONS)
            target = into / (path.name.lower() if is_main else path.relative_to(top))
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as written:
                written.writelines(files[name].chunks())


@contextmanager
def _folder_of(upload: GameUpload) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="hegemon-") as scratch:
        folders.unpack(upload.file.name, "The uploaded game", folder := Path(scratch, "game"))
        try:
            yield str(folder)
        finally:
            process_for(str(folder)).forget_files()


def _is_sound(folder: str, report: list[str]) -> bool:
    offered = sandbox_for_games().offered_packages
    _require_offered(_named_packages(Path(folder)), offered)
    _require_offered(list((rules := find_game(folder)).bot_packages), offered)
    whole = WholeCheck(folder, {}, rules.table_sizes, sandbox_for_games)
    report.extend(whole.lines())
    return not whole.faults


def _sample_game(folder: str) -> Replay | None:
    if not (name := house.filler(folder)):
        return None
    rules, sandbox = find_game(folder), sandbox_for_games()
    seats = [contestants.load(sandbox, name, game=folder)] * rules.table_sizes[0]
    conditions = Conditions(folder, Clock(*rules.default_clock()))
    return play_game(sandbox, Fixture(seats, Deal.fresh(), conditions)).replay


def _named_packages(folder: Path) -> list[str]:
    if has_python_rules(folder):
        return list(packages_of(folder))
    names = (name for name in game_files(folder) if not name.startswith(("bots/", "starters/")))
    entries = {str(Path(name).parent / GAME_FILE) for name in names}  # one in each folder
    return [line for entry in entries for line in read_requirements(folder, entry, None).lines]


def _require_offered(lines: list[str], offered: tuple[str, ...]) -> None:
    try:
        names = {canonicalize_name(Requirement(line).name) for line in lines}
    except ValueError as error:
        raise GameError(f"A package's name cannot be read: {error}") from None
    if others := sorted(names - set(offered)):
        raise GameError(
            f"The game needs {', '.join(others)}. An upload may use only these packages: "
            f"{', '.join(offered) or 'none'}. The site's operator can offer more with "
            "HEGEMON_BOT_PACKAGES, or add this game with `hegemon game add`."
        )
