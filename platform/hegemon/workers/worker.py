"""Claims jobs and does them. Celery and `hegemon serve` both run this."""

import logging
import time

from django.db import Error as DatabaseError
from django.db import connection

from hegemon.bots.checks import run_check
from hegemon.bots.models import Check
from hegemon.bots.stable import Stable
from hegemon.jobs.models import LeaseLost, Role
from hegemon.matches.models import Match
from hegemon.matches.playing import NoLongerBuilds, play_match
from hegemon.tournaments.archives import pack
from hegemon.tournaments.models import Archive
from sandbox import SandboxError

from .heartbeat import Heartbeat
from .premises import Premises
from .setbacks import Setbacks

logger = logging.getLogger(__name__)

_CANDIDATES = 40
# A long series is topped up again and again, and must not keep a worker from older matches.
_SECONDS_WITH_A_BATCH = 10


class Worker:
    def __init__(self) -> None:
        self.heartbeat = Heartbeat(Role.WORKER)
        self.premises = Premises(self.heartbeat.report)
        self._setbacks = Setbacks()
        self._batch: int | None = None
        self._leave_batch_at = 0.0

    def start(self) -> None:
        self.heartbeat.start()
        self.premises.start()

    def stop(self) -> None:
        self.premises.close()
        self.heartbeat.stop()

    def work(self) -> bool:
        """Do one job, if there is one. An outage is logged and waited out, never raised."""
        if self._setbacks.call_for_rest:
            return False
        try:
            place = self.premises.stable()
            job = place and self._claim(least_trust=place[1])
            if place and job:
                self._do(job, stable=place[0])
        except DatabaseError as error:
            logger.warning("The database is away: %s", error)
            connection.close()
            return False
        except SandboxError as error:
            logger.warning("The sandbox is away: %s", error)
            return False
        return job is not None

    def _claim(self, least_trust: int) -> Check | Archive | Match | None:
        for jobs in (Check.objects, Archive.objects):
            for job in jobs.due(least_trust)[:_CANDIDATES]:
                if job.claim(self.heartbeat.name):
                    return job
        for match in self._matches_by_preference(least_trust):
            if match.claim(self.heartbeat.name):
                if match.batch != self._batch:
                    self._batch = match.batch
                    self._leave_batch_at = time.monotonic() + _SECONDS_WITH_A_BATCH
                return match
        return None

    def _matches_by_preference(self, least_trust: int) -> list[Match]:
        """Stay with the bots whose containers are warm here, and leave others theirs."""
        if time.monotonic() > self._leave_batch_at:
            self._batch = None
        due = list(Match.objects.due(least_trust)[:_CANDIDATES])
        taken = set(Match.objects.running().values_list("batch", flat=True)) if due else set()
        return sorted(
            due,
            key=lambda match: (
                match.priority,
                match.batch != self._batch,
                match.batch in taken,
            ),
        )

    def _do(self, job: Check | Archive | Match, stable: Stable) -> None:
        self.heartbeat.job = job
        try:
            if isinstance(job, Check):
                run_check(job, stable)
            elif isinstance(job, Archive):
                pack(job)
            else:
                play_match(job, stable)
            self._setbacks.forget()
        except LeaseLost:
            pass
        except Exception as error:
            # Whatever it was, it was not a bot: all that a bot can do ends in a result.
            expected = isinstance(error, SandboxError | OSError | DatabaseError | NoLongerBuilds)
            name = f"{job._meta.verbose_name} {job.pk}"
            logger.warning(
                "Attempt %d at %s failed: %s", job.attempt, name, error, exc_info=not expected
            )
            self._setbacks.add(job)
            if not connection.is_usable():
                connection.close()
            job.strike(f"{type(error).__name__}: {error}")
        except BaseException:
            job.release()
            raise
        finally:
            self.heartbeat.job = None
