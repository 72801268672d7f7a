"""How long games take: for estimates, and for keeping the queue just long enough."""

from collections.abc import Iterable
from statistics import fmean

from django.utils import timezone

from arena.tournaments import Plan
from hegemon.jobs.models import Status
from hegemon.ladders.models import Ladder

from .models import Stage, Tournament

# What a bot's clock does not show: starting its process, refereeing, and storing the game.
_SECONDS_AROUND_A_SEAT = 0.05
_SECONDS_IF_NONE_HAS_PLAYED = 0.1
_RECENT_MATCHES = 500
_LEAST_MATCHES_TO_JUDGE_BY = 10


def measure(ladder: Ladder, plan: Plan) -> dict[str, float]:
    """Each version's seconds in a game on the ladder. A newcomer is taken to be average."""
    versions = {abs(entry.id) for entry in plan.cast}
    entries = ladder.entries.filter(version__in=versions, games__gt=0)
    known = {
        version: seconds / games
        for version, seconds, games in entries.values_list("version", "seconds", "games")
    }
    usual = fmean(known.values()) if known else _SECONDS_IF_NONE_HAS_PLAYED
    return {str(each): known.get(each, usual) + _SECONDS_AROUND_A_SEAT for each in versions}


def seconds_a_match(tournament: Tournament, table: Iterable[int]) -> float:
    paces: list[float] = [tournament.paces[str(abs(entry))] for entry in table]
    return len(paces) * sum(paces)


def seconds_left(tournament: Tournament, workers: int) -> float:
    """By the latest matches if it is running, and otherwise by the bots' pace on the ladder."""
    left = max(tournament.expected - tournament.played, 0)
    if tournament.stage == Stage.RUNNING:
        latest = tournament.matches.filter(status=Status.FINISHED).order_by("-number")
        ends = latest.values_list("finished", flat=True)[:_RECENT_MATCHES]
        recent = [end for end in ends if end and end >= (tournament.resumed or end)]
        if len(recent) >= _LEAST_MATCHES_TO_JUDGE_BY:
            return left * (timezone.now() - min(recent)).total_seconds() / len(recent)
    paces: list[float] = [tournament.paces[str(entry.id)] for entry in tournament.plan.entries]
    return left * tournament.plan.players**2 * fmean(paces) / max(workers, 1)


def in_words(seconds: float) -> str:
    """No finer than such an estimate deserves."""
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return f"about {round(seconds / length)} {unit}s"
    return "a minute or two" if seconds >= 60 else "under a minute"
