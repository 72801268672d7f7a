"""Claims jobs and does them. Celery and `hegemon serve` both run this."""

import heapq
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from time import monotonic
from typing import Any

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db import Error as DatabaseError
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils import timezone

from arena import cores
from arena.cores import Core, Task
from arena.games import program
from hegemon.bots.built_bots import BuiltBots
from hegemon.jobs.kinds import Kind, kinds, kinds_with
from hegemon.jobs.models import CannotBeDone, Job, LeaseLost, Priority, Role, Status
from hegemon.lib.storage import DamagedFile, UnreadableFile
from hegemon_kit.rules import GameError
from sandbox.interface import SandboxError

from .database import without_connection
from .errand_runner import ErrandRunner
from .heartbeat import Heartbeat
from .table_host import TableHost
from .worker_sandbox import WorkerSandbox

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.2
# One job that keeps failing says nothing about the worker.
_JOBS_IN_A_ROW = 3
_REST_SECONDS = 3
_CANDIDATES = 40
# An idle worker would have taken a job within this time.
_PATIENCE = timedelta(seconds=1)
_LONGEST_REST_SECONDS = 60
_SECONDS_TO_HAND_BACK = 3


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


class Worker:
    """It has one core. A job that waits, or proves slow, shares it with further jobs.

    The worker's connection to the database goes with the core, so many jobs need only one.
    """

    def __init__(self) -> None:
        self.heartbeat = Heartbeat(Role.WORKER)
        self.worker_sandbox = WorkerSandbox(self.heartbeat.report)
        self.table_host = TableHost(self.heartbeat.name, self.worker_sandbox)
        self.core = Core(without_connection, _LONGEST_REST_SECONDS)
        self._errand_runner = ErrandRunner()
        self._backoff = Backoff()
        self._previous: dict[type[Job], Job] = {}

    def start(self) -> None:
        cores.allow_many_files()
        self.heartbeat.start()
        self.worker_sandbox.start()
        self.table_host.start()
        self._errand_runner.start()

    def drain(self) -> None:
        self.core.wait_for(lambda: not self.core.tasks)

    def stop(self) -> None:
        self.core.stop(_SECONDS_TO_HAND_BACK)
        for job in list(self.heartbeat.jobs.values()):  # those that are in a call or a build
            with _waiting_out_outages(), without_connection():
                job.release()
        self._errand_runner.stop()
        self.table_host.stop()
        self.worker_sandbox.close()
        program.close_sandboxes()
        self.heartbeat.stop()

    def work(self) -> bool:
        """Begin one job if there is one, and return when there may be room for the next."""
        if self._backoff.should_wait:
            return False
        job = None
        with Task(self.core, urgency=Priority.NORMAL + 1), _waiting_out_outages():
            place = self.worker_sandbox.built_bots()
            if place and (job := self._claim(least_trust=place[1])):
                self._begin(job, place[0])
        if job or self._new_tasks():
            has_room = self.core.wait_for(lambda: not self._new_tasks(), _PATIENCE.total_seconds())
            return job is not None or has_room
        return False

    def _new_tasks(self) -> list[Task]:
        return [task for task in self.core.computing() if task.is_new]

    def _claim(self, least_trust: int) -> Job | None:
        slow = {task.lane for task in self.core.computing() if task.is_slow}
        urgency = max((task.urgency for task in self._new_tasks()), default=None)
        due_since = timezone.now() - _PATIENCE * bool(slow or urgency is not None)
        closed_to_urgent, closed = (
            self._full_lanes(urgent=True),
            self._full_lanes(urgent=False) | slow,
        )

        def offers(kind: Kind[Any]) -> list[Job]:
            jobs = kind.jobs.due(least_trust, due_since).outside(closed, closed_to_urgent)
            if urgency is not None:
                jobs = jobs.filter(priority__lt=Priority.NORMAL - urgency)
            due = list(jobs[:_CANDIDATES])
            return due and kind.prefer(due, self._previous.get(kind.model))

        every = [offers(kind) for kind in kinds_with(Status.WAITING)]
        for job in heapq.merge(*every, key=lambda job: (job.priority, job.created)):
            if job.claim(self.heartbeat.name):
                self._previous[type(job)] = job
                shares = dict(each.share for due in every for each in due)
                self.core.weight_of_new = sum(shares.values())
                return job
        return None

    def _full_lanes(self, *, urgent: bool) -> set[str]:
        """A lane with no job here is never full, so games that wait cannot shut the others out."""
        lanes = [task.lane for task in list(self.core.tasks) if bool(task.urgency) == urgent]
        is_full = lanes and (len(lanes) >= settings.OPEN_GAMES or cores.is_memory_short())
        return set(lanes) if is_full else set()

    def _begin(self, job: Job, built_bots: BuiltBots) -> None:
        lane, weight = job.share
        task = Task(self.core, lane, max(0, Priority.NORMAL - job.priority), weight)
        if not (shared := connections[DEFAULT_DB_ALIAS]).allow_thread_sharing:
            shared.inc_thread_sharing()
        self.heartbeat.jobs[task] = job
        self.core.start(task, partial(self._run, task, shared, built_bots))

    def _run(self, task: Task, shared: BaseDatabaseWrapper, built_bots: BuiltBots) -> None:
        connections[DEFAULT_DB_ALIAS] = shared
        try:
            with _waiting_out_outages():
                self._do(self.heartbeat.jobs[task], built_bots)
        finally:
            del self.heartbeat.jobs[task]

    def _do(self, job: Job, built_bots: BuiltBots) -> None:
        [kind] = (kind for kind in kinds() if isinstance(job, kind.model))
        try:
            kind.run(job, built_bots)
            self._backoff.forget()
        except LeaseLost:
            pass
        except cores.Stopped:
            job.release()
        except cores.Postponed as wait:
            job.release(wait.seconds)
        except GameError as error:
            logger.error("%s %d is given up. %s", job._meta.verbose_name, job.pk, error)
            job.fail_by_game(str(error))
        except Exception as error:
            # Whatever it was, it was not a bot: all that a bot can do ends in a result.
            is_this_job = isinstance(error, CannotBeDone | DamagedFile)
            outages = SandboxError | OSError | DatabaseError | UnreadableFile
            expected = is_this_job or isinstance(error, outages)
            name = f"{job._meta.verbose_name} {job.pk}"
            logger.warning(
                "Attempt %d at %s failed: %s", job.attempt, name, error, exc_info=not expected
            )
            if not is_this_job:
                self._backoff.add(job)
            if not connection.is_usable():
                connection.close()
            job.fail_attempt(f"{type(error).__name__}: {error}")


@contextmanager
def _waiting_out_outages() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        logger.warning("The database is down: %s", error)
        connection.close()
    except SandboxError as error:
        logger.warning("The sandbox is down: %s", error)
