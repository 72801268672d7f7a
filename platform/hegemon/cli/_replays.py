"""What the commands that study one replay share."""

from pathlib import Path

import click

from arena.replay_files import read_replay
from arena.text import printable
from engine.replay import InvalidReplay, Replay


def open_replay(path: Path, seat: int | None) -> Replay:
    """A replay that verifies and has this seat."""
    try:
        replay = read_replay(path)
        replay.verify()
    except InvalidReplay as error:
        raise click.ClickException(printable(f"{path}: {error}")) from None
    if seat is not None and seat not in range(len(replay.players)):
        raise click.BadParameter(f"this game's seats are {seating(replay)}.", param_hint="--seat")
    return replay


def seating(replay: Replay) -> str:
    return ", ".join(
        f"{seat} ({one_line(player.name)})" for seat, player in enumerate(replay.players)
    )


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")
