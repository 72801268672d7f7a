"""Lists of games, newest first. Every page costs the same, because it starts from an id."""

import heapq
import re
from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeVar

from django.db.models import Exists, Max, OuterRef, Prefetch, QuerySet
from django.http import HttpRequest

from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.bots.models import Bot, Version
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused
from hegemon.matches.indexing import last_indexed_game
from hegemon.matches.models import Game, Occurrence, Outcome, Seat, Series

Row = TypeVar("Row", Game, Seat)
GAMES_A_PAGE = 30
_MAX_WALKED = 2000
_MAX_OUT_OF_ORDER = 1000
_BATCH = 200


@dataclass(frozen=True)
class GameFilter:
    ladder: Ladder | None = None
    series: Series | None = None
    ending: str | None = None
    rated: bool | None = None
    first_matches: int | None = None
    """Only this many, from the start of `series`."""
    bot: Bot | None = None
    # These say how the game went for `bot`, and need it.
    version: Version | None = None
    opponent: Bot | None = None
    opponent_version: int | None = None
    """Its number."""
    lost: bool | None = None
    """Whether someone ranked above it."""
    forfeited: bool | None = None
    defaulted: bool = False


def with_seats(games: QuerySet[Game]) -> QuerySet[Game]:
    seats = Seat.objects.select_related("version__bot__owner").order_by("number")
    return games.select_related("ladder", "match__game_version").prefetch_related(
        Prefetch("seats", seats)
    )


def list_games(visitor: Visitor, wanted: GameFilter, before: int | None, most: int) -> list[Game]:
    ids = _find(visitor, wanted, before, most)
    return list(with_seats(Game.objects.filter(pk__in=ids)).order_by("-pk"))


def page_of_games(request: HttpRequest, wanted: GameFilter) -> tuple[list[Game], int | None]:
    """The games that a page shows, and the `before` of the next page if there is one."""
    found = list_games(request.user, wanted, before_of(request), GAMES_A_PAGE + 1)
    games = found[:GAMES_A_PAGE]
    return games, games[-1].pk if found != games else None


def before_of(request: HttpRequest) -> int | None:
    before = request.GET.get("before")
    if before and not re.fullmatch("[0-9]{1,18}", before):
        raise Refused("In the address, “before” must be a game's number. Take it out.")
    return int(before) if before else None


def _find(visitor: Visitor, wanted: GameFilter, before: int | None, most: int) -> list[int]:
    """Under a freeze, it skips the games since then, and looks the visitor's own up instead."""
    bot = wanted.bot
    ladder = wanted.ladder or (bot.contest.ladder if bot and bot.contest else None)
    since = access.freezes(visitor).get(ladder.pk) if ladder else None
    if not (ladder and since) or wanted.series or wanted.opponent:
        return _find_visible(visitor, wanted, before, most)
    own = list(access.own_bots(visitor).filter(game=ladder.game))
    if bot in own:
        return _find_visible(visitor, wanted, before, most)
    # Ids and times are nearly in the same order.
    earlier = ladder.games.filter(finished__lt=since).order_by("-finished")[:_MAX_OUT_OF_ORDER]
    cut = max(earlier.values_list("pk", flat=True), default=0) + 1
    ids = set(_find_visible(visitor, wanted, min(before or cut, cut), most))
    for mine in own:
        with_mine = replace(wanted, opponent=mine) if bot else replace(wanted, bot=mine)
        ids.update(_of_bot(visitor, with_mine, before, most))
    return heapq.nlargest(most, ids)


def _find_visible(visitor: Visitor, wanted: GameFilter, before: int | None, most: int) -> list[int]:
    if wanted.bot:
        return _of_bot(visitor, wanted, before, most)
    games = _narrow(access.games(visitor), "", wanted, before)
    newest = games.order_by("-pk").values_list("pk", flat=True)
    if wanted.ladder or wanted.series:
        return list(newest[:most])
    top = before or Game.objects.aggregate(top=Max("pk", default=0))["top"]
    recent = list(newest.filter(pk__gt=top - _MAX_WALKED)[:most])
    if len(recent) == most or top <= _MAX_WALKED:
        return recent
    # Ladder by ladder, so as not to walk past all the games of a busy private contest. In one
    # query, PostgreSQL would not know which ladders are empty, and would scan every game for each.
    frozen = access.freezes(visitor)
    by_ladder = (
        _find(visitor, replace(wanted, ladder=ladder), before, most)
        if ladder.pk in frozen
        else newest.filter(ladder=ladder)[:most]
        for ladder in access.ladders(visitor)
    )
    return heapq.nlargest(most, chain.from_iterable(by_ladder))


def _of_bot(visitor: Visitor, wanted: GameFilter, before: int | None, most: int) -> list[int]:
    """It walks the bot's latest games. If few of those fit, the index finds the older ones."""
    seats = _narrow(_seats_of_bot(visitor, wanted), "game__", wanted, before)
    newest = seats.order_by("-game_id").values_list("game_id", flat=True)
    latest = _narrow(Seat.objects.filter(bot=wanted.bot), "game__", GameFilter(), before)
    edge = latest.order_by("-game_id").values_list("game_id", flat=True)[_MAX_WALKED:].first()
    floor = min(edge, last_indexed_game()) if edge else 0
    ids = list(newest.filter(game__gt=floor)[:most])
    if floor and len(ids) < most:
        older = Occurrence.objects.filter(outcome__in=_outcomes(wanted))
        candidates = older.order_by("-game_id").values_list("game_id", flat=True).distinct()
        while len(ids) < most and (batch := list(candidates.filter(game__lte=floor)[:_BATCH])):
            ids += newest.filter(game__in=batch)[: most - len(ids)]
            floor = batch[-1] - 1
    return ids


def _outcomes(wanted: GameFilter) -> QuerySet[Outcome]:
    """Every game that fits has one of these."""
    conditions: dict[str, object] = {
        "version": wanted.version,
        "ladder": wanted.ladder,
        "is_rated": wanted.rated,
        "ending": wanted.ending,
        "lost": wanted.lost,
        "forfeited": wanted.forfeited,
    }
    if wanted.opponent and wanted.opponent != wanted.bot:
        conditions["opponent__bot"] = wanted.opponent
        conditions["opponent__number"] = wanted.opponent_version
    chosen = {name: value for name, value in conditions.items() if value is not None}
    return Outcome.objects.filter(bot=wanted.bot, **chosen)


def _seats_of_bot(visitor: Visitor, wanted: GameFilter) -> QuerySet[Seat]:
    seats = access.seats(visitor).filter(bot=wanted.bot, repeat=False)
    if wanted.version:
        seats = seats.filter(version=wanted.version)
    if wanted.opponent:
        theirs = Seat.objects.filter(game=OuterRef("game"), bot=wanted.opponent)
        if wanted.opponent_version is not None:
            theirs = theirs.filter(version__number=wanted.opponent_version)
        seats = seats.filter(Exists(theirs))
    if wanted.lost is not None:
        seats = seats.filter(rank__gt=1) if wanted.lost else seats.filter(rank=1)
    if wanted.forfeited is not None:
        seats = seats.exclude(forfeit="") if wanted.forfeited else seats.filter(forfeit="")
    return seats.filter(defaults__isnull=False) if wanted.defaulted else seats


def _narrow(
    rows: QuerySet[Row], to_game: str, wanted: GameFilter, before: int | None
) -> QuerySet[Row]:
    conditions = {
        "ladder": wanted.ladder,
        "match__series": wanted.series,
        "match__number__lt": wanted.first_matches,
        "match__is_rated": wanted.rated,
        "ending": wanted.ending,
        "id__lt": before,
    }
    return rows.filter(
        **{to_game + name: value for name, value in conditions.items() if value is not None}
    )
