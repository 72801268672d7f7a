from collections.abc import Collection
from datetime import datetime, timedelta
from typing import ClassVar, NamedTuple, Self, TypeVar

from django.conf import settings
from django.db import models
from django.db.models import F
from django.utils import timezone

from arena.text import printable, shorten

_MAX_BACK_OFF_SECONDS = 20
_URGENT_WEIGHT = 3
_GAME_ERROR = "GameError: "


class Trust(models.IntegerChoices):
    """Whose code a job runs. A worker with a weak sandbox takes only the trusted ones."""

    ANYONE = 0
    STAFF = 1
    HOUSE = 2


class Priority(models.IntegerChoices):
    """Checks and first games are urgent: they go first, as long as they seem to be quick."""

    CHECK = 0
    DEBUT = 1
    NORMAL = 2


class Status(models.TextChoices):
    HELD = "held"  # known, but not yet let into the queue
    WAITING = "waiting"
    RUNNING = "running"
    FINISHED = "finished"
    FAILED = "failed"
    CANCELLED = "cancelled"


class LeaseLost(Exception):
    """The job was cancelled, or given to another attempt, whose result is the one that counts."""


class CannotBeDone(Exception):
    """Something that this one job needs is broken. The worker itself is healthy."""


AnyJob = TypeVar("AnyJob", bound="Job")


class JobQuerySet(models.QuerySet[AnyJob]):
    def unfinished(self) -> Self:
        return self.filter(status__in=[Status.WAITING, Status.RUNNING])

    def running(self) -> Self:
        return self.filter(status=Status.RUNNING)

    def failed(self) -> Self:
        return self.filter(status=Status.FAILED)

    def failed_by_game(self) -> Self:
        return self.failed().filter(error__startswith=_GAME_ERROR)

    def due(self, least_trust: int = Trust.ANYONE, since: datetime | None = None) -> Self:
        waiting = self.filter(status=Status.WAITING, trust__gte=least_trust)
        return waiting.filter(not_before__lte=since or timezone.now()).order_by("priority", "id")

    def outside(self, lanes: Collection[str], lanes_if_urgent: Collection[str]) -> Self:
        is_urgent, jobs = models.Q(priority__lt=Priority.NORMAL), self
        for closed, applies in ((lanes, ~is_urgent), (lanes_if_urgent, is_urgent)):
            jobs = jobs.exclude(applies & self._in(closed)) if closed else jobs
        return jobs

    def _in(self, lanes: Collection[str]) -> models.Q:
        return models.Q(pk__isnull=self.model._meta.model_name not in lanes)

    def renew(self) -> None:
        self.running().update(lease_until=timezone.now() + lease())

    def expire_leases(self) -> None:
        for job in self.running().filter(lease_until__lt=timezone.now()):
            job.fail_attempt(f"The worker {job.worker} stopped answering.")

    def cancel(self) -> int:
        not_over = set(Status) - {Status.FINISHED, Status.CANCELLED}  # so that an index finds them
        return self.filter(status__in=not_over).update(status=Status.CANCELLED)

    def retry(self) -> int:
        return self.failed().update(status=Status.WAITING, strikes=0, not_before=timezone.now())


class Job(models.Model):
    """A piece of work that is finished exactly once, or visibly fails.

    Every change is a conditional UPDATE that demands the attempt which its caller knows, so a
    worker that comes back after its lease ran out changes nothing.
    """

    MAX_FAILED_ATTEMPTS: ClassVar[int] = 5

    status = models.CharField(max_length=9, choices=Status, default=Status.WAITING)
    priority = models.SmallIntegerField(choices=Priority, default=Priority.NORMAL)
    trust = models.SmallIntegerField(choices=Trust, default=Trust.ANYONE)
    attempt = models.IntegerField(default=0)
    strikes = models.IntegerField(default=0, help_text="Attempts that the platform spoiled.")
    worker = models.CharField(max_length=100, blank=True)
    lease_until = models.DateTimeField(null=True, blank=True)
    not_before = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    finished = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["status", "priority", "id"], name="%(class)s_queue")]

    @property
    def share(self) -> tuple[str, float]:
        """Its lane, and that lane's weight in sharing a worker."""
        return str(self._meta.model_name), _URGENT_WEIGHT if self.priority < Priority.NORMAL else 1

    @property
    def is_last_attempt(self) -> bool:
        return self.strikes + 1 >= self.MAX_FAILED_ATTEMPTS

    @property
    def is_failed_by_game(self) -> bool:
        return self.status == Status.FAILED and self.error.startswith(_GAME_ERROR)

    @property
    def last_failure(self) -> datetime:
        """When an attempt last failed because of the platform, if there are strikes."""
        return self.not_before - _back_off(self.strikes - 1)

    def claim(self, worker: str) -> bool:
        claimed = self._this_attempt(Status.WAITING).update(
            status=Status.RUNNING,
            attempt=F("attempt") + 1,
            worker=worker,
            lease_until=timezone.now() + lease(),
        )
        self.attempt += claimed
        return bool(claimed)

    def finish(self, **fields: object) -> None:
        """Call this first in the transaction that stores the result. Raises LeaseLost."""
        self.finished = timezone.now()
        if not self._this_attempt().update(
            status=Status.FINISHED, finished=self.finished, error="", **fields
        ):
            raise LeaseLost

    def release(self, seconds: float = 0) -> None:
        """Hand the job back without counting a failure, to be taken again after so long."""
        later = {"not_before": timezone.now() + timedelta(seconds=seconds)} if seconds else {}
        self._this_attempt().update(status=Status.WAITING, **later)

    def give_up(self) -> None:
        self._this_attempt().update(status=Status.CANCELLED)

    def fail_attempt(self, error: str) -> None:
        self._this_attempt().update(
            status=Status.FAILED if self.is_last_attempt else Status.WAITING,
            strikes=self.strikes + 1,
            not_before=timezone.now() + _back_off(self.strikes),
            error=shorten(printable(error), 2000),
        )

    def fail_by_game(self, error: str) -> None:
        """The game's own code failed. It would do so again, so there is no other attempt."""
        error = shorten(printable(_GAME_ERROR + error), 2000)
        self._this_attempt().update(status=Status.FAILED, error=error)

    def _this_attempt(self, status: Status = Status.RUNNING) -> models.QuerySet[Self]:
        return type(self)._default_manager.filter(pk=self.pk, status=status, attempt=self.attempt)


def _back_off(earlier_strikes: int) -> timedelta:
    return timedelta(seconds=min(2**earlier_strikes, _MAX_BACK_OFF_SECONDS))


def lease() -> timedelta:
    return timedelta(seconds=settings.LEASE_SECONDS)


class Errand(models.Model):
    """See errands.py."""

    key = models.CharField(primary_key=True, max_length=64)
    task = models.TextField()
    lane = models.TextField()
    arguments = models.TextField()
    status = models.CharField(max_length=9, choices=Status, default=Status.WAITING, db_index=True)
    answer = models.TextField(blank=True)
    kept_until = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.task


class Role(models.TextChoices):
    WORKER = "worker"
    SCHEDULER = "scheduler"


class PresenceQuerySet(models.QuerySet["Presence"]):
    def alive(self, role: Role) -> Self:
        return self.filter(role=role, seen__gt=timezone.now() - lease())

    def ready_workers(self) -> Self:
        return self.alive(Role.WORKER).filter(least_trust__isnull=False)

    def unconfined_workers(self) -> Self:
        return self.alive(Role.WORKER).filter(confined=False)


class Presence(models.Model):
    """A worker's or a scheduler's sign of life."""

    name = models.CharField(max_length=100, unique=True)
    role = models.CharField(max_length=9, choices=Role)
    started = models.DateTimeField(default=timezone.now)
    seen = models.DateTimeField(default=timezone.now)
    note = models.TextField(blank=True, help_text="Which sandbox it uses, or why it has none.")
    confined = models.BooleanField(null=True, help_text="Unknown until its sandbox is chosen.")
    least_trust = models.SmallIntegerField(
        choices=Trust, null=True, help_text="Empty while it can run nothing."
    )

    objects = PresenceQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.role} {self.name}"


class Capacity(NamedTuple):
    """What the workers can take on just now."""

    workers: int
    least_trust: int = Trust.ANYONE


def current_capacity() -> Capacity:
    levels = list(Presence.objects.ready_workers().values_list("least_trust", flat=True))
    return Capacity(len(levels), min((level or 0 for level in levels), default=Trust.ANYONE))
