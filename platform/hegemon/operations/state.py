"""How the site is doing, for the status page, /healthz and the metrics.

Everything here is read from the end of an index, so none of it costs more as history grows.
"""

from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.text import capfirst

from arena.models.accounts import in_dollars
from hegemon.bots.models import Version
from hegemon.jobs.kinds import every_kind
from hegemon.jobs.models import JobQuerySet, Presence, Role, Status, lease
from hegemon.ladders.models import Ladder
from hegemon.matches import resting
from hegemon.matches.models import Game
from hegemon.spending.caps import spent_today
from hegemon.spending.paying import latest_faults

from .game_warnings import game_warnings
from .problems import Problem, find_problems

MAX_COUNTED = 1000
_PACE_GAMES = 200
_PACE_SPAN = timedelta(minutes=5)
_SILENT_SHOWN_FOR = timedelta(minutes=15)


class Queue(NamedTuple):
    """One kind of job. Counts stop at MAX_COUNTED."""

    kind: str
    title: str
    waiting: int
    running: int
    failed: int
    longest_wait_seconds: float


class SiteProcess(NamedTuple):
    presence: Presence
    activity: str
    is_well: bool


class SiteState:
    """One look at the site. Each figure is read when it is first asked for."""

    @cached_property
    def now(self) -> datetime:
        return timezone.now()

    @cached_property
    def workers(self) -> int:
        return Presence.objects.ready_workers().count()

    @cached_property
    def schedulers(self) -> int:
        return Presence.objects.alive(Role.SCHEDULER).count()

    @cached_property
    def queues(self) -> list[Queue]:
        return [self._queue(kind, jobs) for kind, jobs in every_kind().items()]

    @cached_property
    def problems(self) -> list[Problem]:
        return find_problems(self.last_game)

    def model_faults(self) -> list[str]:
        return latest_faults()

    @cached_property
    def model_spending(self) -> str:
        if not settings.MODELS:
            return ""
        return f"{in_dollars(spent_today())} of {in_dollars(settings.SITE_DOLLARS)}"

    def game_warnings(self) -> list[str]:
        return list(game_warnings())

    def damaged_sources(self) -> list[Version]:
        return resting.with_damaged_source()

    def processes(self) -> list[SiteProcess]:
        tasks = {
            worker: f"On {kind} {number}"
            for kind, jobs in every_kind().items()
            for worker, number in jobs.running().values_list("worker", "pk")
        }
        recent = Presence.objects.filter(seen__gt=self.now - _SILENT_SHOWN_FOR)
        processes, has_leader = [], False
        for presence in recent.order_by("role", "id"):
            if presence.seen <= self.now - lease():
                processes.append(SiteProcess(presence, "Silent", is_well=False))
            elif presence.role == Role.SCHEDULER:
                activity = "Standing by" if has_leader else "Ticking"
                processes.append(SiteProcess(presence, activity, is_well=True))
                has_leader = True
            elif presence.least_trust is None:
                processes.append(SiteProcess(presence, "Not ready", is_well=False))
            else:
                processes.append(
                    SiteProcess(presence, tasks.get(presence.name, "Idle"), is_well=True)
                )
        return processes

    @cached_property
    def _latest_games(self) -> list[tuple[int, datetime]]:
        return list(Game.objects.order_by("-id").values_list("id", "finished")[:_PACE_GAMES])

    @property
    def games(self) -> int:
        """The latest game's number. A crash can make it skip a few."""
        return self._latest_games[0][0] if self._latest_games else 0

    @property
    def last_game(self) -> datetime | None:
        return self._latest_games[0][1] if self._latest_games else None

    @property
    def games_a_minute(self) -> float:
        recent = [moment for _, moment in self._latest_games if moment > self.now - _PACE_SPAN]
        span = self.now - min(recent) if len(recent) == _PACE_GAMES else _PACE_SPAN
        return len(recent) / max(span.total_seconds(), 1) * 60

    def ladders_behind(self) -> int:
        return Ladder.objects.filter(rated_revision__lt=F("revision")).count()

    def _queue(self, kind: str, jobs: JobQuerySet[Any]) -> Queue:
        due_since = jobs.due().values_list("not_before", flat=True)[:MAX_COUNTED]
        return Queue(
            kind,
            title=capfirst(jobs.model._meta.verbose_name_plural),
            waiting=_count(jobs.filter(status=Status.WAITING)),
            running=_count(jobs.running()),
            failed=_count(jobs.failed()),
            longest_wait_seconds=max(
                0, (self.now - min(due_since, default=self.now)).total_seconds()
            ),
        )


def _count(rows: QuerySet[Any]) -> int:
    return rows.values("pk")[:MAX_COUNTED].count()
