"""What a person does at a table, and what happens when they do nothing."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from hegemon_kit.rules import GameError

from . import turns
from .models import State, Table, idle_since

logger = logging.getLogger(__name__)

DAYS_TO_COME_BACK = 90


@contextmanager
def stopping_on_game_error(table: Table) -> Iterator[None]:
    try:
        yield
    except GameError as error:
        logger.error("The %s is stopped. %s", table, error)
        if table.is_open:
            table.stop("The game's own code failed, so this game cannot go on.")


def resign(table: Table) -> None:
    """At a table of three or more, the bots then play the game out."""
    while table.is_open:
        with stopping_on_game_error(table):
            turn = turns.by_rules(table.game_version, turns.resigned, table.record, table.seat)
            # With the seat out, a new revision would make the bots start again, and never finish.
            if turn is None or table.store(turn):
                return
        table.refresh_from_db()  # a bot has just moved


def forget_old_tables() -> None:
    """An unfinished game waits for its person for months. Their address is kept only minutes."""
    now, tables = timezone.now(), Table.objects
    tables.filter(state=State.STOPPED, changed__lt=now - timedelta(days=1)).delete()
    tables.open().filter(changed__lt=now - timedelta(days=DAYS_TO_COME_BACK)).delete()
    tables.open().filter(changed__lt=idle_since()).exclude(client="").update(client="")
