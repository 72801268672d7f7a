"""The one way into the queue for matches. It shares the workers by time, not by games.

Each ladder, challenge and tournament feeds a lane, and keeps a few seconds of work waiting in it.
Workers take matches in the order of their `turn`. A match puts off its lane's next turn by its
expected time, divided by the lane's weight. (This is start-time fair queuing.)
"""

from collections.abc import Iterable
from functools import cached_property

from django.utils import timezone

from hegemon.jobs.models import Capacity, Priority, Status
from hegemon.ladders.time_estimates import Paces, seconds_a_match

from .models import Match, new_batch

# Enough for each worker to last a few ticks, and little enough to follow the latest results.
_SECONDS_AHEAD = 2.5
_RECENT_MATCHES = 20


class QueueFeeder:
    """One tick's additions to a lane. Busy lanes get time in proportion to their weights."""

    def __init__(self, lane: str, paces: Paces, capacity: Capacity, weight: float = 1) -> None:
        self._lane, self._paces, self._weight = lane, paces, weight
        self._workers = capacity.workers
        # One that waits for another attempt must not keep the workers idle.
        waiting = Match.objects.filter(status=Status.WAITING, strikes=0)
        waiting = waiting.exclude(is_rated=True, not_before__gt=timezone.now())  # as at a cap
        # Filtered here, or the database might search the lane's whole history.
        seconds = [each for name, each in waiting.values_list("lane", "seconds") if name == lane]
        self._waiting, self._seconds = len(seconds), sum(seconds)
        self._added: list[Match] = []

    @property
    def has_room(self) -> bool:
        return self._waiting < self._workers or self.seconds_free > 0

    @property
    def seconds_free(self) -> float:
        return self._workers * _SECONDS_AHEAD - self._seconds

    def add(self, match: Match, *, starts_batch: bool = False) -> None:
        """Matches in a row at one table make a batch: they share a turn, and warm containers."""
        last = self._added[-1] if self._added else None
        start = last.next_turn if last else self._first_turn
        if last and not starts_batch and set(last.slots) == set(match.slots):
            match.batch, match.turn = last.batch, last.turn
        else:
            match.batch, match.turn = new_batch(), start
        match.lane, match.weight = self._lane, self._weight
        match.seconds = seconds_a_match([self._paces[version] for version in match.slots])
        match.next_turn = start + match.seconds / self._weight
        self._added.append(match)
        self._waiting += 1
        self._seconds += match.seconds

    def fill(self, offered: Iterable[Match]) -> list[Match]:
        """Queue as many of these as there is room for, and return them."""
        offered = iter(offered)
        while self.has_room and (match := next(offered, None)):
            self.add(match)
        return self.save()

    def save(self) -> list[Match]:
        return Match.objects.bulk_create(self._added)

    @cached_property
    def _first_turn(self) -> float:
        """Never before the turn that the workers have reached, so an idle lane saves up nothing."""
        ordinary = Match.objects.filter(priority=Priority.NORMAL).values_list("turn", flat=True)
        running = ordinary.filter(status=Status.RUNNING)
        finished = ordinary.filter(status=Status.FINISHED).order_by("-id")[:_RECENT_MATCHES]
        own = Match.objects.filter(lane=self._lane).order_by("-id")
        return max([0.0, *running, *finished, *own.values_list("next_turn", flat=True)[:1]])
