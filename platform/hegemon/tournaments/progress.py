"""How far a tournament has come, how long it will take, and what is in its way."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from django.conf import settings
from django.db.models import Min
from django.utils import timezone

from arena.tournaments.knockout import EXTRA_DEALS
from arena.tournaments.plan import Format
from arena.tournaments.swiss import swiss_rounds
from hegemon.jobs.models import Capacity, Presence, Role, Status, current_capacity
from hegemon.ladders.time_estimates import seconds_a_match

from .costs import Cost, cost_of
from .models import Stage, Tournament

_FAILURES_SHOWN = 5
_RECENT_MATCHES = 500
_MIN_MATCHES_TO_JUDGE_BY = 10


@dataclass
class TournamentProgress:
    tournament: Tournament

    @cached_property
    def capacity(self) -> Capacity:
        return current_capacity()

    @property
    def games_played(self) -> int:
        return self.tournament.played * self.tournament.plan.layout.games

    @property
    def games_expected(self) -> int:
        return max(self.tournament.expected * self.tournament.plan.layout.games, self.games_played)

    @property
    def most_extra_games(self) -> int:
        """If every tie of a knockout stays level, as it does between two copies of one bot."""
        plan = self.tournament.plan
        ties = len(plan.entries) - 1 if plan.format == Format.KNOCKOUT else 0
        return ties * EXTRA_DEALS * plan.layout.games

    @property
    def swiss_rounds(self) -> int | None:
        plan = self.tournament.plan
        return swiss_rounds(plan) if plan.format == Format.SWISS else None

    @property
    def workers(self) -> int:
        """Those that the estimate counts on."""
        return max(self.capacity.workers, 1)

    @cached_property
    def time_left(self) -> str:
        return in_words(seconds_left(self.tournament, self.workers))

    @cached_property
    def cost(self) -> Cost | None:
        return cost_of(self.tournament)

    @cached_property
    def obstacle(self) -> str:
        """Why no match would be played just now, if that is so."""
        if not Presence.objects.alive(Role.SCHEDULER).exists():
            return "No scheduler is running"
        if not self.capacity.workers:
            return "No worker is ready"
        versions = self.tournament.series.versions
        if versions.aggregate(least=Min("trust"))["least"] < self.capacity.least_trust:
            return "No worker has a sandbox that is safe for these bots"
        waiting = versions.filter(waits_until__gt=timezone.now())
        postponed = self.tournament.matches.filter(
            status=Status.WAITING, not_before__gt=timezone.now()
        )
        if settings.MODELS and postponed.exists() and (version := waiting.first()):
            return f"{version} waits. {version.waits_for.rstrip('.')}"
        return ""

    @cached_property
    def failed(self) -> int:
        return self.tournament.stuck_matches().count()

    @property
    def is_held_up(self) -> bool:
        """Then nobody can say when it will end."""
        return self.tournament.stage == Stage.RUNNING and bool(self.obstacle or self.failed)

    @property
    def first_failures(self) -> list[tuple[int | None, str, str]]:
        """Each match's number, table and error."""
        stuck = self.tournament.stuck_matches().order_by("number")[:_FAILURES_SHOWN]
        return [
            (match.number, " v ".join(match.names), match.error or "It was cancelled.")
            for match in stuck
        ]

    @property
    def will_change(self) -> bool:
        """Whether its page is worth reloading."""
        if self.tournament.stage == Stage.FINISHED:
            return self.tournament.archive.status in (Status.WAITING, Status.RUNNING)
        return not self.tournament.is_over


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
    seconds = (
        left * seconds_a_match([fmean(paces)] * tournament.plan.layout.slots) / max(workers, 1)
    )
    cost = cost_of(tournament)
    return max(seconds, cost.seconds * left / tournament.expected) if cost else seconds


def in_words(seconds: float) -> str:
    """Rounded, because the estimate is rough."""
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return f"about {round(seconds / length)} {unit}s"
    return "a minute or two" if seconds >= 60 else "under a minute"
