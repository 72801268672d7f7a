"""Celery's side of the queue. A task names no job: it only tells a worker to look for one."""

import functools
import logging
from threading import Event, Thread

from celery.signals import worker_process_init, worker_process_shutdown
from kombu.exceptions import OperationalError
from redis import RedisError

from hegemon.celery import app

from .worker import POLL_SECONDS, Worker

logger = logging.getLogger(__name__)

# Celery stops between tasks, so a short one is what lets a worker drain on SIGTERM.
_SECONDS_A_TASK = 2.0
_HINT_LIFE_SECONDS = 30


class RedisDown(Exception):
    """Only time is lost: the scheduler hints again on every tick."""


class _HintedWorker:
    """After a hint, it looks for jobs until it has none. They outlast the hint's task."""

    def __init__(self) -> None:
        self._worker = Worker()
        self._hinted, self._idle, self._stopping = Event(), Event(), False
        self._thread = Thread(target=self._run, name="claims", daemon=True)
        self._worker.start()
        self._thread.start()

    def take_hint(self) -> None:
        """While it is busy it keeps the task for a while, so that other hints go to idle ones."""
        self._idle.clear()
        self._hinted.set()
        self._idle.wait(_SECONDS_A_TASK)

    def stop(self) -> None:
        self._stopping = True
        self._hinted.set()
        self._thread.join()
        self._worker.drain()
        self._worker.stop()

    def _run(self) -> None:
        self._hinted.wait()
        while not self._stopping:
            self._hinted.clear()
            if self._has_worked() or self._stopping:
                continue
            if not (is_busy := bool(self._worker.core.tasks)):
                self._idle.set()
            self._hinted.wait(POLL_SECONDS if is_busy else None)

    def _has_worked(self) -> bool:
        try:
            return self._worker.work()
        except Exception:  # Nothing would start this thread again.
            logger.exception("The worker could not look for a job.")
            return False


_this_process = functools.cache(_HintedWorker)


@worker_process_init.connect  # type: ignore[untyped-decorator]
def _start(**_: object) -> None:
    _this_process()


@worker_process_shutdown.connect  # type: ignore[untyped-decorator]
def _stop(**_: object) -> None:
    _this_process().stop()


@app.task(name="hegemon.work")  # type: ignore[untyped-decorator]
def work() -> None:
    _this_process().take_hint()


def hint(workers: int) -> None:
    """Ask this many workers to look for a job. Raises RedisDown, even if there are none to ask."""
    try:
        # Its own connection, because a pooled one would retry for seconds while the tick waits.
        with app.connection_for_write() as redis:
            redis.ensure_connection(max_retries=0)
            for _ in range(workers):
                work.apply_async(connection=redis, expires=_HINT_LIFE_SECONDS)
    except (OperationalError, RedisError) as error:
        raise RedisDown(error) from error
