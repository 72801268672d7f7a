"""Celery's side of the queue. A task names no job: it only tells a worker to look for one."""

import functools
import time
from contextlib import suppress

from celery.signals import worker_process_init, worker_process_shutdown
from kombu.exceptions import OperationalError
from redis import RedisError

from hegemon.celery import app

from .worker import Worker

# Celery stops between tasks, so a short one is what lets a worker drain on SIGTERM.
_SECONDS_A_TASK = 2.0
_HINT_LIFE_SECONDS = 30


class RedisDown(Exception):
    """Only time is lost: the scheduler hints again on every tick."""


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
            with suppress(RedisDown):
                hint(1)
            break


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
