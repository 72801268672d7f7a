"""How long a tournament will take."""

from statistics import fmean

from django.utils import timezone

from arena.tournaments.plan import Plan
from hegemon.jobs.models import Status
from hegemon.ladders.models import Ladder
from hegemon.ladders.time_estimates import on_ladder, seconds_a_match

from .models import Stage, Tournament

_RECENT_MATCHES = 500
_MIN_MATCHES_TO_JUDGE_BY = 10


def measure(ladder: Ladder, plan: Plan) -> dict[str, float]:
    paces = on_ladder(ladder, {abs(entry.id) for entry in plan.participants})
    return {str(version): seconds for version, seconds in paces.items()}


def seconds_left(tournament: Tournament, workers: int) -> float:
    """By the latest matches if it is running, and otherwise by the bots' pace on the ladder."""
    left = max(tournament.expected - tournament.played, 0)
    if tournament.stage == Stage.RUNNING:
        latest = tournament.matches.filter(status=Status.FINISHED).order_by("-number")
        ends = latest.values_list("finished", flat=True)[:_RECENT_MATCHES]
        recent = [end for end in ends if end and end >= (tournament.resumed or end)]
        if len(recent) >= _MIN_MATCHES_TO_JUDGE_BY:
            return left * (timezone.now() - min(recent)).total_seconds() / len(recent)
    paces: list[float] = [tournament.paces[str(entry.id)] for entry in tournament.plan.entries]
    return left * seconds_a_match([fmean(paces)] * tournament.plan.players) / max(workers, 1)


def in_words(seconds: float) -> str:
    """Rounded, because the estimate is rough."""
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return f"about {round(seconds / length)} {unit}s"
    return "a minute or two" if seconds >= 60 else "under a minute"
