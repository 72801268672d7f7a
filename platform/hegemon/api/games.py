from datetime import datetime
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema

from arena.reports import Report
from hegemon import access
from hegemon.matches import downloads, listing
from hegemon.matches.models import Game, Seat
from hegemon.refusals import Refused
from hegemon.web import absolute_url

from .pages import Id, Page, Paging

router = Router()


class SeatOut(Schema):
    seat: int = Field(alias="number")
    bot_id: int
    name: str = Field(alias="version.bot.name")
    version: int = Field(alias="version.number")
    rank: int
    forfeit: str | None

    @staticmethod
    def resolve_forfeit(seat: Seat) -> str | None:
        return seat.forfeit or None


class SeatDetail(SeatOut):
    report: Report | None = Field(description="Why it forfeited. Only for the bot's owner.")

    @staticmethod
    def resolve_report(seat: Seat, context: dict[str, Any]) -> Report | None:
        return seat.report if access.may_inspect(context["request"].user, seat.bot) else None


class GameOut(Schema):
    id: int
    url: str
    ladder: str = Field(alias="ladder.slug")
    match: int = Field(alias="match_id", description="The same for all the games of one deal.")
    rated: bool = Field(alias="match.is_rated")
    finished: datetime
    ending: str
    moves: int
    seats: list[SeatOut]

    @staticmethod
    def resolve_url(game: Game, context: dict[str, Any]) -> str:
        return absolute_url(context["request"], game.get_absolute_url())


class GameDetail(GameOut):
    seats: list[SeatDetail]  # type: ignore[assignment]


class Wanted(Schema):
    ladder: str | None = None
    bot: Id | None = None
    opponent: Id | None = Field(None, description="Needs `bot`.")
    lost: bool | None = Field(None, description="Whether another ranked above it. Needs `bot`.")
    forfeited: bool = Field(False, description="Only games that it forfeited. Needs `bot`.")


@router.get("/games", response=Page[GameOut])
def list_games(
    request: HttpRequest, wanted: Query[Wanted], paging: Query[Paging]
) -> dict[str, Any]:
    """Finished games, newest first."""
    if wanted.bot is None and (wanted.opponent or wanted.lost is not None or wanted.forfeited):
        raise Refused("`opponent`, `lost` and `forfeited` are about one bot: add `bot=ID`.")
    bots, ladders = access.bots(request.user), access.ladders(request.user)
    chosen = listing.GameFilter(
        ladder=None if wanted.ladder is None else get_object_or_404(ladders, slug=wanted.ladder),
        bot=None if wanted.bot is None else get_object_or_404(bots, pk=wanted.bot),
        opponent=None if wanted.opponent is None else get_object_or_404(bots, pk=wanted.opponent),
        lost=wanted.lost,
        forfeited=wanted.forfeited,
    )
    games = listing.list_games(request.user, chosen, paging.cursor, paging.limit + 1)
    return paging.cut(request, games, lambda game: game.pk)


@router.get("/games/{int:game_id}", response=GameDetail)
def get_game(request: HttpRequest, game_id: int) -> Game:
    return get_object_or_404(listing.with_seats(access.games(request.user)), pk=game_id)


@router.get("/games/{int:game_id}/replay")
def get_replay(request: HttpRequest, game_id: int) -> HttpResponse:
    """The replay, as `hegemon verify` and `hegemon view` read it."""
    return downloads.replay_response(request.user, game_id)


@router.get("/games/{int:game_id}/logs/{int:seat}")
def get_log(request: HttpRequest, game_id: int, seat: int) -> HttpResponse:
    """Your own seat's log, as plain text. Empty if it wrote nothing, or the log has expired."""
    return downloads.log_response(request.user, game_id, seat)
