"""Replay files, as the commands read and keep them."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.replays.files import ReplayFolder, is_log, read_replay
from arena.replays.format import InvalidReplay
from arena.replays.replay import Replay
from arena.text import printable
from hegemon_kit.game import Confirmation
from hegemon_kit.games import is_name

if TYPE_CHECKING:
    from arena.series import Played

_GAME_FILE = re.compile(r"\d{4,}\.(json|seat\d\.log)")


def replay_files(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the replays in it. Logs and hidden files are left out."""
    files = []
    for path in paths:
        files += (
            sorted([*path.glob("*.json"), *path.glob("*.json.gz")]) if path.is_dir() else [path]
        )
    return [file for file in dict.fromkeys(files) if not is_log(file) and file.name[0] != "."]


def verified_replay(path: Path, game: str | None) -> Replay:
    """Raises InvalidReplay."""
    replay = read_replay(path, game)
    is_from_folder = replay.rules.folder is not None and not is_name(game or replay.game)
    try:
        replay.verify()
    except InvalidReplay as error:
        if not is_from_folder:
            raise
        raise InvalidReplay(
            f"{error}\nIf the rules have changed, give --game the version that played this game."
        ) from None
    return replay


def open_replay(path: Path, seat: int | None, game: str | None = None) -> Replay:
    """A replay that verifies and has this seat."""
    try:
        replay = verified_replay(path, game)
    except InvalidReplay as error:
        raise click.ClickException(printable(f"{path}: {error}")) from None
    caveat = replay.caveat() if replay.record and not replay.is_refereed else None
    if caveat and caveat.verdict is not Confirmation.CHECKED:
        click.echo(printable(f"{path} is shown as it was recorded. {caveat.text}"), err=True)
    if seat is not None and seat not in range(len(replay.players)):
        raise click.BadParameter(f"this game's seats are {seating(replay)}.", param_hint="--seat")
    return replay


def seating(replay: Replay) -> str:
    return ", ".join(
        f"{seat} ({one_line(player.name)})" for seat, player in enumerate(replay.players)
    )


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def replay_saver(folder: Path | None) -> Callable[["Played"], None]:
    """What saves a series' games, if it has a folder for them."""
    if folder is None:
        return lambda played: None
    with writing(folder):
        replays = ReplayFolder(folder)
        _set_aside_earlier_games(folder)

    def keep(played: "Played") -> None:
        with writing(folder):
            replays.save(played.number + 1, played.record.replay, played.record.logs)

    return keep


def _set_aside_earlier_games(folder: Path) -> None:
    """Left in place, they would look like games of this series, or be overwritten."""
    earlier = [path for path in folder.iterdir() if _GAME_FILE.fullmatch(path.name)]
    if earlier:
        shelves = (folder / f"earlier-{number}" for number in count(1))
        shelf = next(path for path in shelves if not os.path.lexists(path))
        shelf.mkdir()
        for path in earlier:
            path.rename(shelf / path.name)
        click.echo(printable(f"Moved the games that were in {folder} to {shelf}."), err=True)


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"cannot write {error.filename or folder}: {error.strerror}"
        raise click.ClickException(printable(message)) from None
