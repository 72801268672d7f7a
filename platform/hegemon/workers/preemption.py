"""Keeps slow bots from holding every worker while a new upload waits."""

from collections.abc import Callable
from datetime import datetime, timedelta
from time import monotonic

from django.utils import timezone

from hegemon.jobs.kinds import kinds
from hegemon.jobs.models import Job, Presence, Priority
from hegemon.ladders.time_estimates import SLOW_SECONDS

_SECONDS_BETWEEN_LOOKS = 0.5
_LONG_JOB_SECONDS = 10
# An idle worker would have taken a job within this time.
_PATIENCE = timedelta(seconds=1)


class Preempted(Exception):
    """The job goes back to the queue, and is done again from its start."""


class SlowJobWatch:
    """Follows a job move by move. If it proves slow and an urgent one waits, it may give way.

    A job that went first because it seemed quick gives way if it has a slow bot. Any other does
    so only if all workers have slow jobs, and it is the latest. The earliest always finishes.
    """

    def __init__(self, job: Job, least_trust: int, report: Callable[..., None]) -> None:
        self._job, self._least_trust, self._report = job, least_trust, report
        self._next_look = monotonic()
        self._long_after = monotonic() + _LONG_JOB_SECONDS
        self._has_slow_bot = False
        self._slow_since: datetime | None = None

    def note_move(self, seconds_in_game: float) -> None:
        """Takes the time that the mover has used in this game. Raises Preempted."""
        self._has_slow_bot |= seconds_in_game > SLOW_SECONDS
        now = monotonic()
        if now < self._next_look or not (self._has_slow_bot or now > self._long_after):
            return
        self._next_look = now + _SECONDS_BETWEEN_LOOKS
        if self._slow_since is None:
            self._slow_since = timezone.now()
            self._report(slow_since=self._slow_since)
        # A busy machine makes any job long, and is no reason to send a quick bot to the back.
        is_urgent = self._job.priority < Priority.NORMAL
        must_yield = self._has_slow_bot if is_urgent else self._is_latest_of_all_slow()
        if must_yield and self._urgent_job_waits():
            raise Preempted

    def close(self) -> None:
        if self._slow_since:
            self._report(slow_since=None)

    def _is_latest_of_all_slow(self) -> bool:
        times = list(Presence.objects.ready_workers().values_list("slow_since", flat=True))
        slow = [time for time in times if time]
        return 1 < len(slow) == len(times) and max(slow) == self._slow_since

    def _urgent_job_waits(self) -> bool:
        urgent = {"priority__lt": Priority.NORMAL, "not_before__lt": timezone.now() - _PATIENCE}
        return any(kind.jobs.due(self._least_trust).filter(**urgent).exists() for kind in kinds())
