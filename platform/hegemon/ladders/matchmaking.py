"""Keeps a little work waiting on each ladder: enough to last until the next tick or two."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from arena.ratings.pairing import Table, choose_tables, is_settled
from arena.ratings.records import Estimate
from hegemon.jobs.capacity import Capacity
from hegemon.jobs.models import Priority, Status
from hegemon.matches.models import Match, new_batch
from sandbox.options import pool_size

from .models import Entry, Ladder

_SECONDS_AHEAD = 1.5
_LEAST_SECONDS_A_SEAT = 0.02
# A container takes about 0.2 s to start. A table that needs new ones plays for longer than that.
_LEAST_SECONDS_A_COLD_SEAT = 0.3


def pair(ladder: Ladder, capacity: Capacity) -> None:
    trickle_due = timezone.now() > ladder.paired_at + timedelta(seconds=settings.TRICKLE_SECONDS)
    if not capacity.workers or (ladder.settled and not trickle_due):
        return
    field = _Field.of(ladder)
    if field.is_settled():
        # Unless it was revised meanwhile, or newcomers are yet to be counted.
        ladder.row().filter(revision=ladder.rated_revision).update(settled=True)
        if trickle_due and not field.queued:
            _queue(ladder, field, field.choose(1, capacity))
        return

    room = capacity.workers * _SECONDS_AHEAD - field.seconds_waiting()
    newcomers = field.newcomers()
    if room <= 0 and not newcomers:
        return
    chosen = []
    for table in field.choose(2 * capacity.workers + 2, capacity):
        if room > 0 or newcomers.intersection(table.versions):
            chosen.append(table)
            room -= table.deals * field.seconds_a_match(table.versions)
    _queue(ladder, field, chosen)


@dataclass
class _Field:
    players: int
    entries: dict[int, Entry]
    """Those that may be paired, by version."""
    estimates: dict[int, Estimate]
    queued: list[Match]
    """The rated matches that the estimates do not yet know of."""

    @classmethod
    def of(cls, ladder: Ladder) -> "_Field":
        playing = ladder.entries.filter(active=True, rest_reason="").defer("tallies")
        entries = {entry.version_id: entry for entry in playing.select_related("version__bot")}
        if not settings.DEMO and all(entry.version.bot.is_house for entry in entries.values()):
            entries = {}  # an empty site stays idle
        known = Q(entry__active=True) | Q(entry__version__in=playing.values("predecessor"))
        rows = ladder.ratings.filter(known, frozen=False)
        figures = rows.values_list("entry__version", *Estimate._fields)
        rated = ladder.matches.all().rated()
        queued = [
            *rated.unfinished(),
            *rated.uncounted(),
            *rated.filter(revision__gt=ladder.rated_revision),
        ]
        estimates = {version: Estimate(*estimate) for version, *estimate in figures}
        return cls(ladder.players, entries, estimates, queued)

    def is_settled(self) -> bool:
        entrants = [entry.as_entrant() for entry in self.entries.values()]
        return is_settled(entrants, self.estimates, players=self.players)

    def newcomers(self) -> set[int]:
        seated = {version for match in self.queued for version in match.slots}
        return {version for version, entry in self.entries.items() if not entry.games} - seated

    def seconds_a_match(self, versions: Sequence[int]) -> float:
        entries = [self.entries[version] for version in versions if version in self.entries]
        thinking = sum(entry.seconds / entry.games for entry in entries if entry.games)
        return self.players * (thinking + self.players * _LEAST_SECONDS_A_SEAT)

    def seconds_waiting(self) -> float:
        waiting = (match for match in self.queued if match.status == Status.WAITING)
        return sum(self.seconds_a_match(match.slots) for match in waiting)

    def choose(self, count: int, capacity: Capacity) -> list[Table]:
        entrants = [
            replace(entry.as_entrant(), active=entry.version.trust >= capacity.least_trust)
            for entry in self.entries.values()
        ]
        queued = [Table(tuple(match.slots)) for match in self.queued]
        tables = choose_tables(
            entrants, self.estimates, queued, players=self.players, count=count, rng=random.Random()
        )
        all_stay_warm = len(self.entries) <= pool_size()
        return tables if all_stay_warm else [self._worth_its_containers(each) for each in tables]

    def _worth_its_containers(self, table: Table) -> Table:
        if not all(self.entries[version].games for version in table.versions):
            return table  # how long a newcomer thinks is not yet known
        seconds = self.players * _LEAST_SECONDS_A_COLD_SEAT
        deals = math.ceil(seconds / self.seconds_a_match(table.versions))
        return table._replace(deals=max(table.deals, deals))


@transaction.atomic
def _queue(ladder: Ladder, field: _Field, tables: Sequence[Table]) -> None:
    ladder.row().lock()
    ladder.row().update(paired_at=timezone.now())
    seated = {version for table in tables for version in table.versions}
    still_active = ladder.entries.filter(active=True, version__in=seated)
    gone = seated.difference(still_active.values_list("version", flat=True))
    newcomers, matches = field.newcomers(), []
    for table in tables:
        if gone.intersection(table.versions):
            continue
        versions = [field.entries[version].version for version in table.versions]
        priority = Priority.DEBUT if newcomers.intersection(table.versions) else Priority.NORMAL
        newcomers.difference_update(table.versions)
        batch = new_batch()
        matches += [
            Match.between(ladder, versions, batch=batch, priority=priority)
            for _ in range(table.deals)
        ]
    Match.objects.bulk_create(matches)
