"""A person's total: points for milestones and for the final rank, less the late penalty."""

import math
from collections.abc import Iterable
from datetime import timedelta

from hegemon.bots.models import Version
from hegemon.tournaments.models import Place

from .milestones import MilestoneStatus
from .models import Contest, Registration


def days_late(team: Registration, entry: Version | None) -> int:
    """A day that has begun counts in full."""
    if entry is None or team.due is None:
        return 0
    return max(0, math.ceil((entry.uploaded - team.due) / timedelta(days=1)))


def rank_share(place: Place | None, ranked: int) -> float:
    """All for the first of those who are ranked, nothing for the last, and even steps between."""
    if place is None or not place.rank:
        return 0
    return max(0, ranked - place.rank) / (ranked - 1) if ranked > 1 else 1


def total(contest: Contest, trials: Iterable[MilestoneStatus], rank: float, days: int) -> float:
    earned = sum(trial.milestone.points for trial in trials if trial.is_met)
    kept = max(0, 1 - days * contest.late_percent / 100)
    return round((earned + rank * contest.rank_points) * kept, 2)
