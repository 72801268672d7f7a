"""Jobs that the platform could not finish, and what staff can do about them."""

from typing import Any, NamedTuple

from django.db import transaction

from hegemon.bots.models import Version
from hegemon.jobs.kinds import every_kind
from hegemon.jobs.models import Job, JobQuerySet
from hegemon.ladders.models import Entry, Ladder
from hegemon.matches.models import Match

MOST_LISTED = 25
_MOST_AT_ONCE = 1000
_NEWEST_FIRST = ("-priority", "-id")  # the order of the queue's index
_NAMED_BY = {"check": "version__bot", "match": "ladder", "archive": "tournament"}


class Failure(NamedTuple):
    kind: str
    job: Job
    table: list[Version]
    """The players, if it is a match."""


def latest() -> list[Failure]:
    """Of each kind, so that a flood of matches does not hide an upload whose owner is waiting."""
    failed = [
        (kind, job)
        for kind, jobs in every_kind().items()
        for job in _newest(jobs, MOST_LISTED).prefetch_related(_NAMED_BY.get(kind))
    ]
    seated = {version for _, job in failed for version in _slots(job)}
    versions = Version.objects.select_related("bot").in_bulk(seated)
    return [Failure(kind, job, [versions[slot] for slot in _slots(job)]) for kind, job in failed]


@transaction.atomic
def retry(kind: str | None = None, number: int | None = None) -> tuple[int, int]:
    """One job, or all. Says how many are queued again, and how many are no longer wanted."""
    retried = dropped = 0
    for name, jobs in every_kind().items():
        if kind not in (None, name):
            continue
        chosen = _newest(jobs if number is None else jobs.filter(pk=number), _MOST_AT_ONCE)
        numbers = list(chosen.values_list("pk", flat=True))
        if jobs.model is Match:
            dropped += jobs.filter(pk__in=_outdated(numbers)).failed().cancel()
        retried += jobs.filter(pk__in=numbers).retry()
    return retried, dropped


def _outdated(numbers: list[int]) -> list[int]:
    matches = list(Match.objects.filter(pk__in=numbers).select_related("series"))
    # Locked, so that no version retires between this look and the retry.
    ladders = Ladder.objects.filter(pk__in={match.ladder_id for match in matches}).lock()
    entries = Entry.objects.filter(ladder__in=ladders, active=True)
    active = set(entries.values_list("ladder", "version"))

    def is_outdated(match: Match) -> bool:
        if match.series:
            return match.series.over
        # A retired version's source may be gone, and it would be blamed for that.
        return any((match.ladder_id, version) not in active for version in match.slots)

    return [match.pk for match in matches if is_outdated(match)]


def _newest(jobs: JobQuerySet[Any], most: int) -> JobQuerySet[Any]:
    return jobs.failed().order_by(*_NEWEST_FIRST)[:most]


def _slots(job: Job) -> list[int]:
    return list(job.slots) if isinstance(job, Match) else []
