"""A process's sign of life, and the lease on the job that it holds."""

import logging
import os
import secrets
import socket
import threading
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from hegemon.jobs.models import Job, Presence, Role, lease

logger = logging.getLogger(__name__)

_BEATS_A_LEASE = 5


class Heartbeat:
    """Beats from a thread of its own, so that a long game or fit does not look like a death."""

    def __init__(self, role: Role) -> None:
        self.name = f"{socket.gethostname()[:60]}:{os.getpid()}:{secrets.token_hex(2)}"
        self.job: Job | None = None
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
        if job := self.job:
            job.renew()
        fields = self._fields | {"seen": timezone.now()}
        if not Presence.objects.filter(name=self.name).update(**fields):
            Presence.objects.create(name=self.name, **fields)
        is_ready = fields["role"] == Role.SCHEDULER or "least_trust" in fields
        if settings.HEARTBEAT_FILE and is_ready:
            with suppress(OSError):  # the health check that reads it will tell
                Path(settings.HEARTBEAT_FILE).touch()

    def stop(self) -> None:
        self._stopping = True
        self._changed.set()
        self._thread.join(timeout=5)

    def _run(self) -> None:
        while True:
            self._changed.clear()
            stopping = self._stopping
            try:
                if stopping:
                    Presence.objects.filter(name=self.name).delete()
                else:
                    self.beat()
            except DatabaseError as error:
                logger.warning("The database did not take a heartbeat: %s", error)
                connection.close()
            if stopping:
                connection.close()
                return
            self._changed.wait(lease().total_seconds() / _BEATS_A_LEASE)
