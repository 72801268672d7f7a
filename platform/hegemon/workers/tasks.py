"""Celery's side of the queue. A task names no job: it only tells a worker to look for one."""

import functools
import logging
import time

from celery.signals import worker_process_init, worker_process_shutdown
from kombu.exceptions import OperationalError

from hegemon.celery import app

from .worker import Worker

logger = logging.getLogger(__name__)

# Celery stops between tasks, so a short one is what lets a worker drain on SIGTERM.
_SECONDS_A_TASK = 2.0
_HINT_LIFE_SECONDS = 30
_SECONDS_BETWEEN_COMPLAINTS = 60
_complained = -float("inf")


@functools.cache
def _this_process() -> Worker:
    worker = Worker()
    worker.start()
    return worker


@worker_process_init.connect  # type: ignore[untyped-decorator]
def _start(**_: object) -> None:
    _this_process()


@worker_process_shutdown.connect  # type: ignore[untyped-decorator]
def _stop(**_: object) -> None:
    _this_process().stop()


@app.task(name="hegemon.work")  # type: ignore[untyped-decorator]
def work() -> None:
    deadline = time.monotonic() + _SECONDS_A_TASK
    while _this_process().work():
        if time.monotonic() > deadline:
            hint(1)
            break


def hint(workers: int) -> None:
    """Ask this many workers to look for a job. If Redis is away, nothing is lost but time."""
    global _complained
    if not workers:
        return
    try:
        with app.connection_for_write() as redis:
            redis.ensure_connection(max_retries=0)
            for _ in range(workers):
                work.apply_async(connection=redis, expires=_HINT_LIFE_SECONDS)
    except OperationalError as error:
        if time.monotonic() > _complained + _SECONDS_BETWEEN_COMPLAINTS:
            _complained = time.monotonic()
            logger.warning("Redis is away, so work waits for it: %s", error)
