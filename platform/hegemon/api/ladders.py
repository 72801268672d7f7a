from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema

from hegemon import access
from hegemon.ladders.models import Rating
from hegemon_kit.sides import RankedBy
from hegemon_kit.statistics import ANCHOR_ELO

from .pagination import Linked, Page, Paging

router = Router()


class LadderOut(Linked):
    slug: str
    name: str
    game: str
    game_version: int = Field(alias="game_version.number")
    options: dict[str, Any] = Field(description="Those that differ from the game's defaults.")
    retired: bool = Field(description="The rules have changed, so its table is final.")
    is_remote: bool = Field(description="For bots that run on their authors' machines.")
    players: int
    sides: list[list[int]] = Field(alias="shape.sides", description="The seats of each.")
    ranked_by: RankedBy = Field(alias="shape.ranked_by")
    lower_is_better: bool = Field(alias="shape.lower_is_better", description="Of a game's scores.")
    opening_moves: int = Field(description="How many random moves begin each deal.")
    book: str | None = Field(alias="book_id", description="The hash of its book of openings.")
    move_ms: int
    bank_ms: int
    memory_mib: int
    models: list[str] = Field(alias="model_names", description="Those that its bots may ask.")
    model_tokens: int = Field(description="What a bot may use of its model in one game.")
    settled: bool = Field(description="Every entry has played enough, so few games are played now.")


class UsageOut(Schema):
    tokens_a_game: int
    dollars_a_game: float
    illegal_share: float = Field(description="Of its answers: those unreadable or not legal.")


class StandingOut(Schema):
    rank: int
    bot_id: int = Field(alias="entry.version.bot_id")
    name: str = Field(alias="entry.version.bot.name")
    owner: str = Field(alias="entry.version.bot.owner_name")
    version: int = Field(alias="entry.version.number")
    rating: float = Field(alias="value", description="Elo, a score or a share: see `ranked_by`.")
    elo: float | None = Field(description="Null unless the ladder is ranked by wins.")
    mean: float | None = Field(description="Of its own scores, if the game keeps any.")
    interval: tuple[float, float] = Field(
        description=f"95%, of `rating`. Elo is measured from a house bot, at {ANCHOR_ELO:.0f}."
    )
    interval_among_rivals: tuple[float, float] = Field(
        alias="among_rivals", description="95%, measured from the bots that it has played."
    )
    games: int
    score: float | None
    forfeit_rate: float | None
    model: str = Field(alias="entry.version.model", description="That it asks, or empty.")
    usage: UsageOut | None = Field(description="Of that model. Null while the table is frozen.")
    provisional: bool
    level_with_above: bool = Field(
        description="The games so far do not show which of the two is better."
    )

    @staticmethod
    def resolve_interval(rating: Rating) -> tuple[float, float]:
        return rating.low, rating.high


@router.get("/ladders", response=Page[LadderOut])
def list_ladders(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    """The open ladders, and the practice ladders of the contests that you may see."""
    return paging.of(request, access.ladders(request.user).select_related("game_version"))


@router.get("/ladders/{slug}/standings", response=Page[StandingOut])
def list_standings(request: HttpRequest, slug: str, paging: Query[Paging]) -> dict[str, Any]:
    """The table, best first. A frozen table is given as it was at the freeze."""
    ladder = get_object_or_404(access.ladders(request.user), slug=slug)
    return paging.of(request, access.standings(request.user, ladder), key="rank")
