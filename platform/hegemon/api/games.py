from dataclasses import replace
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema

from arena.reports.report import Report
from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.lib.refusals import Refused
from hegemon.matches.models import Game, Seat
from hegemon.queries import game_downloads, game_lists
from hegemon.queries.replay_zips import replays_response

from .openapi import NEEDS_TOKEN, returns_file
from .pagination import Id, Linked, Page, Paging, Row

router = Router()


class SeatOut(Schema):
    seat: int = Field(alias="number")
    bot_id: int
    name: str = Field(alias="version.bot.name")
    version: int = Field(alias="version.number")
    rank: int
    points: float | None = Field(description="The game's own score, if it keeps one.")
    forfeit: str | None
    defaults: dict[str, int] | None = Field(description="Default actions played, by reason.")

    @staticmethod
    def resolve_forfeit(seat: Seat) -> str | None:
        return seat.forfeit or None


class SeatDetail(SeatOut):
    report: Report | None = Field(description="Why it forfeited or defaulted. Only for its owner.")

    @staticmethod
    def resolve_report(seat: Seat, context: dict[str, Any]) -> Report | None:
        return seat.report if access.may_inspect(context["request"].user, seat.bot) else None


class GameOut(Linked):
    id: int
    game: str = Field(alias="ladder.game")
    game_version: int = Field(alias="match.game_version.number")
    ladder: str = Field(alias="ladder.slug")
    match: int = Field(alias="match_id", description="The same for all the games of one match.")
    rated: bool = Field(alias="match.is_rated")
    finished: datetime
    ending: str
    moves: int
    sides: list[list[int]] = Field(alias="match.shape.sides", description="The seats of each.")
    seats: list[SeatOut]


class GameDetail(GameOut):
    seats: list[SeatDetail]  # type: ignore[assignment]


class OutcomeFilter(Schema):
    """How a game went for one bot."""

    version: Id | None = Field(None, description="The number of one of the bot's versions.")
    opponent: Id | None = Field(None, description="Another bot that was at the table.")
    lost: bool | None = Field(None, description="Whether another bot ranked above it.")
    forfeited: bool = Field(False, description="Only the games that the bot forfeited.")

    def of(self, visitor: Visitor, bot_id: int) -> game_lists.GameFilter:
        bots = access.bots(visitor)
        bot = get_object_or_404(bots, pk=bot_id)
        return game_lists.GameFilter(
            bot=bot,
            version=_found(bot.versions.all(), number=self.version),
            opponent=_found(bots, pk=self.opponent),
            lost=self.lost,
            forfeited=self.forfeited or None,
        )


@router.get("/games", response=Page[GameOut])
def list_games(
    request: HttpRequest,
    narrowing: Query[OutcomeFilter],
    paging: Query[Paging],
    bot: Id | None = None,
    ladder: str | None = None,
    challenge: Id | None = None,
) -> dict[str, Any]:
    """Games of finished matches, newest first.

    `version`, `opponent`, `lost` and `forfeited` are about one bot, and need `bot`.
    """
    if bot is None and narrowing.model_dump(exclude_defaults=True):
        raise Refused("`version`, `opponent`, `lost` and `forfeited` need a bot: add `bot=ID`.")
    asked_for = _found(access.challenges(request.user), pk=challenge)
    wanted = replace(
        game_lists.GameFilter() if bot is None else narrowing.of(request.user, bot),
        ladder=_found(access.ladders(request.user), slug=ladder),
        series=asked_for.series if asked_for else None,
    )
    games = game_lists.list_games(request.user, wanted, paging.cursor, paging.limit + 1)
    return paging.cut(request, games, lambda game: game.pk)


@router.get("/bots/{int:bot_id}/replays", openapi_extra=returns_file("application/zip"))
def get_replays(
    request: HttpRequest, bot_id: int, narrowing: Query[OutcomeFilter], before: Id | None = None
) -> StreamingHttpResponse:
    """A bot's newest 10,000 replays as one zip, with its logs if it is yours.

    `before` takes a game's id, and gives older ones.
    """
    wanted = narrowing.of(request.user, bot_id)
    assert wanted.bot is not None
    return replays_response(request, wanted.bot, wanted, before)


@router.get("/games/{int:game_id}", response=GameDetail)
def get_game(request: HttpRequest, game_id: int) -> Game:
    """One game, with the report of your own bot's forfeit."""
    return get_object_or_404(game_lists.with_seats(access.games(request.user)), pk=game_id)


@router.get("/games/{int:game_id}/replay", openapi_extra=returns_file("application/json"))
def get_replay(request: HttpRequest, game_id: int) -> HttpResponse:
    """The replay, as `hegemon verify` and `hegemon view` read it."""
    return game_downloads.replay_response(request.user, game_id)


@router.get("/games/{int:game_id}/export", openapi_extra=returns_file("text/plain"))
def get_export(request: HttpRequest, game_id: int) -> HttpResponse:
    """A game of chess as PGN, or of Go as SGF."""
    return game_downloads.export_response(request, game_id)


@router.get(
    "/games/{int:game_id}/logs/{int:seat}", openapi_extra=returns_file("text/plain") | NEEDS_TOKEN
)
def get_log(request: HttpRequest, game_id: int, seat: int) -> HttpResponse:
    """Your own seat's log, as plain text. Empty if it wrote nothing, or the log has expired."""
    return game_downloads.log_response(request.user, game_id, seat)


def _found(rows: QuerySet[Row], **key: object) -> Row | None:
    """The row that an optional parameter names."""
    return None if None in key.values() else get_object_or_404(rows, **key)
