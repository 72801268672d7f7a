"""The tick: all that must happen without anyone asking. Running it twice does no harm."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import OperationalError, connection

from hegemon.challenges import running as challenges
from hegemon.challenges.models import Challenge
from hegemon.contests import scheduled_work as contests
from hegemon.contests.models import Contest
from hegemon.games.answers import leave_games_to_workers
from hegemon.jobs import errands
from hegemon.jobs.kinds import kinds_with
from hegemon.jobs.models import Presence, Role, Status, current_capacity
from hegemon.matches.indexing import index_games
from hegemon.operations.housekeeping import Housekeeping
from hegemon.rankings import scheduled_work as ladders
from hegemon.tournaments import running as tournaments
from hegemon.tournaments import states
from hegemon.tournaments.models import Tournament
from hegemon.uploads.going_back import replace_failing_versions

from .heartbeat import Heartbeat

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.5
# The bots may need the same cores. So a costly tick is followed by a longer rest, up to a limit.
_SHARE_OF_A_CORE = 0.06
_LONGEST_TICK_SECONDS = 1.0


def tick() -> None:
    for kind in kinds_with(Status.RUNNING):
        kind.jobs.expire_leases()
    capacity = current_capacity()
    # Before the ladders, so that a freeze copies a table before later games are counted into it.
    for contest in Contest.objects.filter(concluded=False):
        with _alone(contest):
            contests.advance(contest, capacity)
    for ladder in (with_work := ladders.ladders_with_work(capacity)):
        with _alone(ladder):
            ladders.advance(ladder, capacity)
    with _alone("failing versions"):
        if with_work:
            replace_failing_versions()
    for challenge in Challenge.objects.filter(series__over=False):
        with _alone(challenge):
            challenges.advance(challenge, capacity)
    under_way = list(Tournament.objects.under_way())
    states.keep_only(under_way)
    for tournament in under_way:
        with _alone(tournament):
            tournaments.advance(tournament, capacity)
    with _alone("the index of games"):
        index_games()


class Scheduler:
    """Of several, the one that has been alive longest ticks and the others stand by."""

    def __init__(self) -> None:
        self.heartbeat = Heartbeat(Role.SCHEDULER)
        self._housekeeping = Housekeeping()
        self._trouble = ""

    def start(self) -> None:
        errands.may_wait = False
        leave_games_to_workers()
        self.heartbeat.start()

    def drain(self) -> None:
        """Nothing is under way between two ticks."""

    def stop(self) -> None:
        self.heartbeat.stop()

    def work(self) -> bool:
        began, worked = time.monotonic(), time.thread_time()
        try:
            leader = Presence.objects.alive(Role.SCHEDULER).order_by("id").first()
            if leader is not None and leader.name == self.heartbeat.name:
                tick()
                self._report(_announce() if settings.REDIS_URL else "")
                with _alone("housekeeping"):
                    self._housekeeping.advance()
            else:
                self._report("")
        except DatabaseError as error:
            logger.warning("The database is down: %s", error)
            connection.close()
        period = min((time.thread_time() - worked) / _SHARE_OF_A_CORE, _LONGEST_TICK_SECONDS)
        time.sleep(max(0.0, began + period - TICK_SECONDS - time.monotonic()))
        return False  # there is never more to do at once

    def _report(self, trouble: str) -> None:
        if bool(trouble) != bool(self._trouble):
            logger.warning("%s", trouble or "Redis is back.")
            self.heartbeat.report(note=trouble)
        self._trouble = trouble


@contextmanager
def _alone(subject: object) -> Iterator[None]:
    """A fault in one ladder or series must not stop the others."""
    try:
        yield
    except errands.Unanswered as unanswered:
        unanswered.wait(0)
    except Exception as error:
        if not connection.is_usable():
            raise
        expected = isinstance(error, OperationalError | OSError)
        logger.error("The tick failed for %s: %s", subject, error, exc_info=not expected)


def _announce() -> str:
    """One hint for each idle worker that has something to do. Says what went wrong, if anything."""
    from .tasks import RedisDown, hint

    capacity, waiting = current_capacity(), kinds_with(Status.WAITING)
    running = (kind.jobs.running() for kind in kinds_with(Status.RUNNING))
    busy = {name for jobs in running for name in jobs.values_list("worker", flat=True)}
    idle = max(0, capacity.workers - len(busy))  # one that has a job looks for more by itself
    due = sum(kind.jobs.due(capacity.least_trust)[:idle].count() for kind in waiting)
    try:
        hint(min(idle, due))
    except RedisDown as error:
        return f"Redis is down, so work waits for it: {error}"
    return ""
