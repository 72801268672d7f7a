"""Slows down a worker on which every job fails.

Failing is quick, so one with a full disk would use up the attempts of every job in the queue
before a healthy worker got to them, and a short outage of the store would fail them all.
"""

from time import monotonic

from hegemon.jobs.models import Job

# One job that keeps failing says nothing about the worker.
_JOBS_IN_A_ROW = 3
_REST_SECONDS = 3


class Backoff:
    def __init__(self) -> None:
        self._spoiled: set[Job] = set()
        self._rest_until = -float("inf")

    @property
    def should_wait(self) -> bool:
        return monotonic() < self._rest_until

    def add(self, job: Job) -> None:
        if len(self._spoiled) < _JOBS_IN_A_ROW:
            self._spoiled.add(job)
        if len(self._spoiled) == _JOBS_IN_A_ROW:
            self._rest_until = monotonic() + _REST_SECONDS

    def forget(self) -> None:
        self._spoiled.clear()
