"""The kinds of job. An app declares its own in its `jobs.py`, so the worker names none."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import compress
from typing import Any, Generic

from django.db import connection
from django.utils.module_loading import autodiscover_modules

from .models import AnyJob, JobQuerySet, Status


@dataclass(frozen=True)
class Kind(Generic[AnyJob]):
    model: type[AnyJob]
    run: Callable[[AnyJob, Any], None]
    """Does a claimed job, given the worker's built bots, and calls its `finish`."""
    named_by: str
    """The related rows that a list of failed jobs shows."""
    prefer: Callable[[list[AnyJob], AnyJob | None], list[AnyJob]] = lambda due, previous: due
    """Sorts the due jobs for a worker, given the last one of this kind that it did."""
    outdated: Callable[[list[int]], Iterable[int]] = lambda failed: ()
    """Those of these failed jobs that nobody wants any more."""

    @property
    def name(self) -> str:
        return str(self.model._meta.model_name)

    @property
    def jobs(self) -> JobQuerySet[AnyJob]:
        jobs = self.model._default_manager.all()
        assert isinstance(jobs, JobQuerySet)
        return jobs


_declared: list[Kind[Any]] = []


def declare(kind: Kind[AnyJob]) -> None:
    _declared.append(kind)


@functools.cache
def kinds() -> list[Kind[Any]]:
    autodiscover_modules("jobs")
    return sorted(_declared, key=lambda kind: kind.name)


def kinds_with(status: Status) -> list[Kind[Any]]:
    """Those that have such a job. It is asked so often that building queries would be felt."""
    tables = [kind.model._meta.db_table for kind in kinds()]
    tests = ", ".join(f"EXISTS (SELECT 1 FROM {table} WHERE status = %s)" for table in tables)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {tests}", [status.value] * len(tables))
        return list(compress(kinds(), cursor.fetchone()))


def every_kind() -> dict[str, JobQuerySet[Any]]:
    """All jobs, by the name of their kind: "check", "match" and so on."""
    return {kind.name: kind.jobs for kind in kinds()}
