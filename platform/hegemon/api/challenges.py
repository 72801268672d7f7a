from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status

from hegemon import access
from hegemon.challenges import running
from hegemon.challenges.models import Challenge, ChallengeState
from hegemon_kit.sequential import Verdict

from .auth import caller
from .openapi import NEEDS_TOKEN
from .pagination import Id, Linked, Slug

router = Router()


class SideOut(Schema):
    bot_id: int
    name: str = Field(alias="bot.name")
    version: int = Field(alias="number")


class ComparisonOut(Schema):
    verdict: Verdict
    elo: float | None = Field(description="The new version's lead, if wins are what counts.")
    lead: float | None = Field(None, description="Otherwise, its lead by score.")
    interval: tuple[float, float] | None = Field(description="95%. By score, null at first.")


class ChallengeOut(Linked):
    id: int
    game: str = Field(alias="ladder.game")
    ladder: str = Field(alias="ladder.slug")
    challenger: SideOut
    opponent: SideOut
    state: ChallengeState
    games: int
    score: float | None = Field(description="The challenger's share of opponents beaten.")
    mean: float | None = Field(description="Of the challenger's scores, if the game keeps any.")
    opponent_mean: float | None
    forfeits: int
    opponent_forfeits: int
    comparison: ComparisonOut | None = Field(description="As `hegemon compare` gives it.")

    @staticmethod
    def resolve_score(challenge: Challenge) -> float | None:
        has_score = challenge.results and challenge.series.has_rivals
        return challenge.tally.score.score if has_score else None

    @staticmethod
    def resolve_mean(challenge: Challenge) -> float | None:
        return mean.score if (mean := challenge.tally.mean) else None

    @staticmethod
    def resolve_opponent_mean(challenge: Challenge) -> float | None:
        return mean.score if (mean := challenge.opponent_tally.mean) else None

    @staticmethod
    def resolve_comparison(challenge: Challenge) -> Any:
        return challenge.test() if challenge.is_comparison else None


class ChallengeIn(Schema):
    bot: Id = Field(description="One of yours.")
    opponent: Id
    ladder: Slug = Field(description="Sets the table size and the clock.")
    deals: int = Field(running.DEFAULT_DEALS, ge=1, le=running.MAX_DEALS)


@router.post("/challenges", response={201: ChallengeOut}, openapi_extra=NEEDS_TOKEN)
def start_challenge(request: HttpRequest, wanted: ChallengeIn) -> Status[Challenge]:
    """Play unrated games against any bot. It fills all the other sides."""
    user = caller(request)
    bot = get_object_or_404(access.own_bots(user), pk=wanted.bot)
    opponent = get_object_or_404(access.bots(user), pk=wanted.opponent)
    ladder = get_object_or_404(access.ladders(user), slug=wanted.ladder)
    versions = running.playing_version(bot), running.playing_version(opponent)
    return Status(201, running.challenge(user, *versions, ladder, wanted.deals))


@router.post(
    "/bots/{int:bot_id}/versions/{int:number}/comparison",
    response={201: ChallengeOut},
    openapi_extra=NEEDS_TOKEN,
)
def start_comparison(request: HttpRequest, bot_id: int, number: int) -> Status[Challenge]:
    """Play a version against the one before it, until it is clear which is better."""
    user = caller(request)
    bot = get_object_or_404(access.own_bots(user), pk=bot_id)
    version = get_object_or_404(bot.versions, number=number)
    return Status(201, running.compare_with_previous(user, version))


@router.get("/challenges/{int:challenge_id}", response=ChallengeOut)
def get_challenge(request: HttpRequest, challenge_id: int) -> Challenge:
    """A challenge's progress. Its games are at `/games?challenge=ID`."""
    return get_object_or_404(access.challenges(request.user), pk=challenge_id)


@router.post(
    "/challenges/{int:challenge_id}/stop", response=ChallengeOut, openapi_extra=NEEDS_TOKEN
)
def stop_challenge(request: HttpRequest, challenge_id: int) -> Challenge:
    """Cancel the rest of your challenge."""
    challenge = get_object_or_404(running.stoppable_by(caller(request)), pk=challenge_id)
    challenge.series.end()
    return challenge
