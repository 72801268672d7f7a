"""Jobs that the platform could not finish, and what staff can do about them."""

from typing import Any, NamedTuple

from django.db import transaction

from hegemon.bots.models import Version
from hegemon.jobs.kinds import kinds
from hegemon.jobs.models import Job, JobQuerySet
from hegemon.matches.models import Match

MAX_LISTED = 25
_MAX_AT_ONCE = 1000
_NEWEST_FIRST = ("-priority", "-id")  # the order of the queue's index


class Failure(NamedTuple):
    kind: str
    job: Job
    table: list[Version]
    """The players, if it is a match."""


def latest() -> list[Failure]:
    """Of each kind, so that a flood of matches does not hide an upload whose owner is waiting."""
    failed = [
        (kind.name, job)
        for kind in kinds()
        for job in _newest(kind.jobs, MAX_LISTED).prefetch_related(kind.named_by)
    ]
    seated = {version for _, job in failed for version in _slots(job)}
    versions = Version.objects.select_related("bot").in_bulk(seated)
    return [Failure(kind, job, [versions[slot] for slot in _slots(job)]) for kind, job in failed]


@transaction.atomic
def retry(kind: str | None = None, number: int | None = None) -> tuple[int, int]:
    """One job, or all. Says how many are queued again, and how many are no longer wanted."""
    retried = dropped = 0
    for each in kinds():
        if kind not in (None, each.name):
            continue
        jobs = each.jobs
        chosen = _newest(jobs if number is None else jobs.filter(pk=number), _MAX_AT_ONCE)
        numbers = list(chosen.values_list("pk", flat=True))
        dropped += jobs.filter(pk__in=each.outdated(numbers)).failed().cancel()
        retried += jobs.filter(pk__in=numbers).retry()
    return retried, dropped


def _newest(jobs: JobQuerySet[Any], most: int) -> JobQuerySet[Any]:
    return jobs.failed().order_by(*_NEWEST_FIRST)[:most]


def _slots(job: Job) -> list[int]:
    return list(job.slots) if isinstance(job, Match) else []
