"""Lists of games, newest first. Any page costs the same, for it starts from an id."""

from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import Exists, OuterRef, Prefetch, QuerySet

from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.bots.models import Bot, Version
from hegemon.ladders.models import Ladder

from .models import Game, Seat, Series

Row = TypeVar("Row", Game, Seat)


@dataclass(frozen=True)
class GameFilter:
    ladder: Ladder | None = None
    series: Series | None = None
    bot: Bot | None = None
    # These say how the game went for `bot`, and need it.
    version: Version | None = None
    opponent: Bot | None = None
    lost: bool | None = None
    """Whether someone ranked above it."""
    forfeited: bool = False


def with_seats(games: QuerySet[Game]) -> QuerySet[Game]:
    seats = Seat.objects.select_related("version__bot__owner").order_by("number")
    return games.select_related("ladder", "match").prefetch_related(Prefetch("seats", seats))


def list_games(visitor: Visitor, wanted: GameFilter, before: int | None, most: int) -> list[Game]:
    ids: QuerySet[Any, int]
    if wanted.bot is None:
        games = _narrow(access.games(visitor), "", wanted, before)
        ids = games.order_by("-pk").values_list("pk", flat=True)
    else:
        seats = _narrow(_seats_of_bot(visitor, wanted), "game__", wanted, before)
        ids = seats.order_by("-game_id").values_list("game_id", flat=True)
    return list(with_seats(Game.objects.filter(pk__in=list(ids[:most]))).order_by("-pk"))


def _seats_of_bot(visitor: Visitor, wanted: GameFilter) -> QuerySet[Seat]:
    seats = access.seats(visitor).filter(bot=wanted.bot, repeat=False)
    if wanted.version:
        seats = seats.filter(version=wanted.version)
    if wanted.opponent:
        seats = seats.filter(
            Exists(Seat.objects.filter(game=OuterRef("game"), bot=wanted.opponent))
        )
    if wanted.lost is not None:
        seats = seats.filter(rank__gt=1) if wanted.lost else seats.filter(rank=1)
    return seats.exclude(forfeit="") if wanted.forfeited else seats


def _narrow(
    rows: QuerySet[Row], to_game: str, wanted: GameFilter, before: int | None
) -> QuerySet[Row]:
    conditions = {"ladder": wanted.ladder, "match__series": wanted.series, "id__lt": before}
    return rows.filter(
        **{to_game + name: value for name, value in conditions.items() if value is not None}
    )
