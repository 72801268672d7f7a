"""Files older games under their outcomes. Lists read the newer ones directly."""

from datetime import timedelta
from itertools import groupby, permutations, takewhile
from operator import attrgetter
from typing import TypeVar

from django.db import transaction
from django.utils import timezone

from .models import OUTCOME_KEY, Game, Occurrence, Outcome, Seat

Row = TypeVar("Row")
GAMES_AT_ONCE = 200
_COLUMNS = [field.attname for field in Outcome._meta.fields if field.name in OUTCOME_KEY]
# Games are not committed in the order of their ids. By then, none with a lower id is still to come.
_SETTLED = timedelta(minutes=10)


def last_indexed_game() -> int:
    return Occurrence.objects.order_by("-pk").values_list("game_id", flat=True).first() or 0


def index_games(at_once: int = GAMES_AT_ONCE) -> bool:
    """File the next batch, and say whether there was a whole one."""
    after, settled = last_indexed_game(), timezone.now() - _SETTLED
    following = Game.objects.filter(pk__gt=after).order_by("pk").values_list("pk", "finished")
    games = list(takewhile(lambda game: game[1] < settled, following[:at_once]))
    if len(games) < at_once:
        return False
    found = _outcomes(after, games[-1][0])
    rows = {
        key: Outcome(bot_id=bot, **dict(zip(_COLUMNS, key, strict=True))) for _, bot, key in found
    }
    with transaction.atomic():
        # An update that changes nothing, so that rows that exist give their ids too.
        Outcome.objects.bulk_create(
            rows.values(), update_conflicts=True, unique_fields=OUTCOME_KEY, update_fields=["bot"]
        )
        Occurrence.objects.bulk_create(
            (Occurrence(outcome=rows[key], game_id=game) for game, _, key in found),
            ignore_conflicts=True,
        )
    return True


def _outcomes(after: int, last: int) -> list[tuple[int, int, tuple[object, ...]]]:
    """Each as the game, the bot and the values of `OUTCOME_KEY`."""
    seats = Seat.objects.filter(game__gt=after, game__lte=last).order_by("game_id")
    rows = seats.values_list(
        *("game_id", "bot_id", "version_id", "repeat", "rank", "forfeit"),
        *("game__ladder_id", "game__match__is_rated", "game__ending"),
        named=True,
    )
    return [
        (
            game,
            own.bot_id,
            (own.version_id, other.version_id, *own[-3:], own.rank > 1, bool(own.forfeit)),
        )
        for game, table in groupby(rows, attrgetter("game_id"))
        for own, other in _meetings(list(table))
        if not own.repeat
    ]


def _meetings(table: list[Row]) -> list[tuple[Row, Row]]:
    """A solo player is filed as its own opponent."""
    return list(permutations(table, 2)) or [(table[0], table[0])]
