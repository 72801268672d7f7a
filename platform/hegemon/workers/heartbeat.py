"""A process's sign of life, and the leases on the jobs that it holds."""

import logging
import os
import secrets
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from arena.cores import Task
from hegemon.jobs.kinds import kinds
from hegemon.jobs.models import Job, JobQuerySet, Presence, Role, lease

logger = logging.getLogger(__name__)

_BEATS_A_LEASE = 5
_SECONDS_BETWEEN_LOOKS = 0.5


class Heartbeat:
    """Beats from a thread of its own, so that a long game or fit does not look like a death."""

    def __init__(self, role: Role) -> None:
        self.name = f"{socket.gethostname()[:60]}:{os.getpid()}:{secrets.token_hex(2)}"
        self.jobs: dict[Task, Job] = {}
        self._fields: dict[str, object] = {"role": role}
        self._changed = threading.Event()
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="heartbeat", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def report(self, **fields: object) -> None:
        """Change what this process's Presence says."""
        self._fields = self._fields | fields
        self._changed.set()

    def beat(self) -> None:
        for held in self._held_rows().values():
            held.renew()
        fields = self._fields | {"seen": timezone.now()}
        if not Presence.objects.filter(name=self.name).update(**fields):
            Presence.objects.create(name=self.name, **fields)
        is_ready = fields["role"] == Role.SCHEDULER or "least_trust" in fields
        if settings.HEARTBEAT_FILE and is_ready:
            with suppress(OSError):  # the health check that reads it will tell
                Path(settings.HEARTBEAT_FILE).touch()

    def stop_unwanted_jobs(self) -> None:
        """Those that were cancelled, or given to another attempt."""
        jobs = self.jobs.copy()
        held = {
            (model, *row)
            for model, rows in self._held_rows().items()
            for row in rows.values_list("pk", "attempt")
        }
        for task, job in jobs.items():
            if (type(job), job.pk, job.attempt) not in held:
                task.stopping.set()

    def stop(self) -> None:
        self._stopping = True
        self._changed.set()
        self._thread.join(timeout=5)

    def _held_rows(self) -> dict[type[Job], JobQuerySet[Any]]:
        jobs = self.jobs.copy().values()
        return {
            kind.model: kind.jobs.running().filter(pk__in=own, worker=self.name)
            for kind in kinds()
            if (own := [job.pk for job in jobs if isinstance(job, kind.model)])
        }

    def _run(self) -> None:
        next_beat = 0.0
        while True:
            is_due = self._changed.is_set() or time.monotonic() >= next_beat
            if is_due:
                self._changed.clear()
                next_beat = time.monotonic() + lease().total_seconds() / _BEATS_A_LEASE
            stopping = self._stopping
            try:
                if stopping:
                    Presence.objects.filter(name=self.name).delete()
                elif is_due:
                    self.beat()
                self.stop_unwanted_jobs()
            except DatabaseError as error:
                logger.warning("The database did not take a heartbeat: %s", error)
                connection.close()
            if stopping:
                connection.close()
                return
            self._changed.wait(_SECONDS_BETWEEN_LOOKS)
