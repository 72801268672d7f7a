"""What a person does at a table, and what happens when they do nothing."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from arena.replays.format import InvalidReplay
from arena.replays.recording import Recording
from hegemon.lib.storage import UnreadableFile
from hegemon_kit.rules import GameError

from .models import State, Table

logger = logging.getLogger(__name__)


@contextmanager
def stopping_on_game_error(table: Table) -> Iterator[None]:
    try:
        yield
    except GameError as error:
        logger.error("The %s is stopped. %s", table, error)
        if table.is_open:
            table.stop("The game's own code failed, so this game cannot go on.")


def resign(table: Table, reason: str = "resigned") -> None:
    """At a table of three or more, the bots then play the game out."""
    while table.is_open:
        with stopping_on_game_error(table):
            recording = Recording(table.replay)
            if table.seat in recording.game.forfeited:
                return  # a new revision would make the bots start again, and never finish
            recording.put_out({table.seat: reason})
            if table.store(recording):
                return
        table.refresh_from_db()  # a bot has just moved


def end_idle_tables() -> None:
    minutes = settings.TABLE_IDLE_MINUTES
    for table in Table.objects.open().filter(
        changed__lt=timezone.now() - timedelta(minutes=minutes)
    ):
        try:
            _end_idle(table)
        except (GameError, InvalidReplay, UnreadableFile) as error:
            logger.error("The %s is stopped. %s", table, error)
            table.stop("The site cannot read this game, so it has ended.")


def _end_idle(table: Table) -> None:
    if table.state == State.BOT_TO_MOVE:
        table.stop("No worker could run the bot, so this game has ended.")
    elif any(move.seat == table.seat for move in table.replay.moves[table.first_move :]):
        resign(table, "timeout")
    else:
        table.stop("This game has ended, because you made no move for too long.")


def forget_stopped_tables() -> None:
    long_ago = timezone.now() - timedelta(days=1)
    Table.objects.filter(state=State.STOPPED, changed__lt=long_ago).delete()
