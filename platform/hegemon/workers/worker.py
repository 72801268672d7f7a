"""Claims jobs and does them. Celery and `hegemon serve` both run this."""

import heapq
import logging
from time import monotonic
from typing import Any

from django.db import Error as DatabaseError
from django.db import connection

from hegemon.bots.built_bots import BuiltBots
from hegemon.jobs.kinds import Kind, kinds, kinds_with
from hegemon.jobs.models import CannotBeDone, Job, LeaseLost, Role, Status
from hegemon.lib.storage import DamagedFile, UnreadableFile
from hegemon_kit.rules import GameError
from sandbox.interface import SandboxError

from .errand_runner import ErrandRunner
from .heartbeat import Heartbeat
from .preemption import Preempted, SlowJobWatch
from .table_host import TableHost
from .worker_sandbox import WorkerSandbox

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


logger = logging.getLogger(__name__)

_CANDIDATES = 40


class Worker:
    def __init__(self) -> None:
        self.heartbeat = Heartbeat(Role.WORKER)
        self.worker_sandbox = WorkerSandbox(self.heartbeat.report)
        self.table_host = TableHost(self.heartbeat.name, self.worker_sandbox)
        self._errand_runner = ErrandRunner()
        self._backoff = Backoff()
        self._previous: dict[type[Job], Job] = {}

    def start(self) -> None:
        self.heartbeat.start()
        self.worker_sandbox.start()
        self.table_host.start()
        self._errand_runner.start()

    def stop(self) -> None:
        self._errand_runner.stop()
        self.table_host.stop()
        self.worker_sandbox.close()
        self.heartbeat.stop()

    def work(self) -> bool:
        """Do one job, if there is one. An outage is logged and waited out, never raised."""
        if self._backoff.should_wait:
            return False
        try:
            place = self.worker_sandbox.built_bots()
            job = place and self._claim(least_trust=place[1])
            if place and job:
                self._do(job, *place)
        except DatabaseError as error:
            logger.warning("The database is down: %s", error)
            connection.close()
            return False
        except SandboxError as error:
            logger.warning("The sandbox is down: %s", error)
            return False
        return job is not None

    def _claim(self, least_trust: int) -> Job | None:
        offers = (self._offers(kind, least_trust) for kind in kinds_with(Status.WAITING))
        for job in heapq.merge(*offers, key=lambda job: (job.priority, job.created)):
            if job.claim(self.heartbeat.name):
                self._previous[type(job)] = job
                return job
        return None

    def _offers(self, kind: Kind[Any], least_trust: int) -> list[Job]:
        due = list(kind.jobs.due(least_trust)[:_CANDIDATES])
        return due and kind.prefer(due, self._previous.get(kind.model))

    def _do(self, job: Job, built_bots: BuiltBots, least_trust: int) -> None:
        [kind] = (kind for kind in kinds() if isinstance(job, kind.model))
        watch = SlowJobWatch(job, least_trust, self.heartbeat.report)
        self.heartbeat.job, built_bots.on_move = job, watch.note_move
        try:
            kind.run(job, built_bots)
            self._backoff.forget()
        except LeaseLost:
            pass
        except Preempted:
            job.give_way()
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
        except BaseException:
            job.release()
            raise
        finally:
            self.heartbeat.job = None
            watch.close()
