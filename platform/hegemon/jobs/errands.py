"""Errands: short pieces of work that a page or the scheduler leaves to a worker.

Only workers have a sandbox. An errand is a function of JSON values whose answer is always the
same, so all who ask the same share one row. Unlike a job, it is lost at no cost: they ask again.
"""

import hashlib
import json
import logging
import time
from collections.abc import Callable
from datetime import timedelta
from http import HTTPStatus
from typing import Any, Generic, ParamSpec, TypeVar, cast

from django.db import connection
from django.utils import timezone
from django.utils.module_loading import import_string

from hegemon.lib.refusals import Refused
from hegemon_kit.rules import GameError
from hegemon_kit.values import as_json

from .models import Errand, Presence, Role, Status, lease

logger = logging.getLogger(__name__)

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

USUAL_WAIT_SECONDS, _SHORT_WAIT_SECONDS = 12, 1
_KEEP_FAILURES = timedelta(seconds=30)
_FAILED = "A worker could not do this just now. Try again in a minute. Its log has the details."

are_done_here = False
"""True in a process that has a sandbox. It then does its own errands, and stores nothing."""
may_wait = True
"""False in the scheduler, where one slow game must not hold up the others."""


class Unanswered(Refused):
    """No worker has answered yet. In a transaction none can, so `wait` after leaving it."""

    def __init__(self, row: Errand) -> None:
        text = "A worker must prepare this, and none has done so yet. Try again in a moment."
        super().__init__(text, HTTPStatus.SERVICE_UNAVAILABLE)
        self._row, self.wait_seconds = row, 1

    def prepare_retry(self) -> None:
        self.wait(0)

    def wait(self, seconds: float = USUAL_WAIT_SECONDS) -> bool:
        """Sends the errand, and says whether it was answered in time.

        Only one thread waits long for each lane, so a game that hangs leaves the others free.
        """
        row, started, pause = self._row, time.monotonic(), 0.005
        this = Errand.objects.filter(key=row.key)
        if not this.filter(kept_until__gt=timezone.now()).exists():
            this.filter(kept_until__lte=timezone.now()).delete()
            row.kept_until = timezone.now() + timedelta(hours=1)
            Errand.objects.bulk_create([row], ignore_conflicts=True)
        if not seconds or not Presence.objects.alive(Role.WORKER).exists():
            return False
        try:
            while not this.filter(status__in=[Status.FINISHED, Status.FAILED]).exists():
                if (waited := time.monotonic() - started) > _SHORT_WAIT_SECONDS:
                    _long_waits.setdefault(row.lane, self)
                if waited > seconds or _long_waits.get(row.lane, self) is not self:
                    return False
                time.sleep(pause := min(1.2 * pause, 0.2))
        finally:
            if _long_waits.get(row.lane) is self:
                del _long_waits[row.lane]
        return True


_long_waits: dict[str, Unanswered] = {}


class Task(Generic[Arguments, Answer]):
    """Arguments and answers travel as JSON, so give them by position, and expect no tuple back.

    The first argument is the errand's lane, such as a game's version. A slow lane delays no other.
    """

    def __init__(self, run: Callable[Arguments, Answer], keep: timedelta) -> None:
        self.run, self.keep, self._name = run, keep, f"{run.__module__}.{run.__name__}"

    def __call__(self, *arguments: Arguments.args, **_: Arguments.kwargs) -> Answer:
        """Waits for a worker if it may. Raises Unanswered, or the errand's Refused or GameError."""
        try:
            return self.if_ready(*arguments, **_)
        except Unanswered as unanswered:
            if connection.in_atomic_block or not may_wait or not unanswered.wait():
                raise
        return self.if_ready(*arguments, **_)

    def if_ready(self, *arguments: Arguments.args, **_: Arguments.kwargs) -> Answer:
        """Never waits, and sends nothing: for that, call `wait(0)` on the Unanswered."""
        if are_done_here:
            return cast(Answer, as_json(self.run(*as_json(arguments), **_)))
        row = self._row(arguments)
        rows = Errand.objects.filter(key=row.key, kept_until__gt=timezone.now())
        status, text_back = rows.values_list("status", "answer").first() or (None, "")
        if status == Status.FINISHED:
            return cast(Answer, json.loads(text_back))
        if status == Status.FAILED:
            cause, http_status = json.loads(text_back)
            raise Refused(cause, HTTPStatus(http_status)) if http_status else GameError(cause)
        raise Unanswered(row)

    def do_now(self, *arguments: Arguments.args, **_: Arguments.kwargs) -> None:
        """Here, for whoever asks later."""
        row, answer = self._row(arguments), json.dumps(self.run(*arguments, **_))
        row.status, row.answer, row.kept_until = Status.FINISHED, answer, timezone.now() + self.keep
        row.save()

    def _row(self, arguments: tuple[object, ...]) -> Errand:
        text = json.dumps(arguments)
        key = hashlib.sha256(f"{self._name}{text}".encode()).hexdigest()
        return Errand(key=key, task=self._name, lane=ascii(arguments[:1])[:100], arguments=text)


def task(
    keep: timedelta = timedelta(minutes=10),
) -> Callable[[Callable[Arguments, Answer]], Task[Arguments, Answer]]:
    """Makes a function at the top of a module an errand, whose answer is kept for so long."""
    return lambda run: Task(run, keep)


def waiting() -> dict[str, str]:
    """Their lanes by key, oldest first. It is asked so often that building a query would show."""
    with connection.cursor() as cursor:
        table = Errand._meta.db_table
        cursor.execute(
            f"SELECT key, lane FROM {table} WHERE status = %s ORDER BY kept_until",
            [Status.WAITING.value],
        )
        return dict(cursor.fetchall())


def claim(key: str) -> bool:
    rows = Errand.objects.filter(key=key, status=Status.WAITING)
    return bool(rows.update(status=Status.RUNNING, kept_until=timezone.now() + lease()))


def renew(keys: list[str]) -> None:
    """Or they count as lost with their worker."""
    rows = Errand.objects.filter(key__in=keys, status=Status.RUNNING)
    rows.update(kept_until=timezone.now() + lease())


def do(key: str) -> None:
    """One that this worker has claimed."""
    status, keep = Status.FAILED, _KEEP_FAILURES
    row = Errand.objects.get(key=key)
    try:
        found: Task[Any, Any] = import_string(row.task)
        answer = json.dumps(found.run(*json.loads(row.arguments)))
        status, keep = Status.FINISHED, found.keep
    except GameError as error:
        answer = json.dumps([str(error), None])
    except Refused as refusal:
        answer = json.dumps([str(refusal), refusal.status])
    except Exception:
        logger.exception("The errand %s failed.", row.task)
        answer = json.dumps([_FAILED, HTTPStatus.SERVICE_UNAVAILABLE])
    done = {"status": status, "answer": answer, "kept_until": timezone.now() + keep}
    Errand.objects.filter(key=key).update(arguments="", **done)


def forget_old() -> None:
    Errand.objects.filter(kept_until__lt=timezone.now()).delete()
