"""A worker's sandbox, from the first start, when its image may be missing, to the last."""

import logging
import threading
import time
from collections.abc import Callable
from weakref import WeakSet

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from arena.games import program
from hegemon.bots.built_bots import BuiltBots, remove_deleted_builds
from hegemon.jobs.models import Trust
from sandbox.choice import expects_docker, needs_image, open_sandbox
from sandbox.interface import Sandbox, SandboxError
from sandbox.options import Options

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_TRIES = 5
_MOST_SECONDS_BETWEEN_TRIES = 300
_SECONDS_BETWEEN_SWEEPS = 30


class WorkerSandbox:
    """Chooses the sandbox in the background, and says meanwhile whose code may run."""

    def __init__(self, report: Callable[..., None]) -> None:
        self._report = report
        self._options = Options.from_environment(settings.DATA / "builds", [settings.DATA])
        program.use_sandbox(settings.SANDBOX, self._options)
        self.offer: tuple[str, Trust] | None = None
        """The kind of sandbox, and the least trust that code needs to run in it."""
        self._built_bots: dict[str, BuiltBots] = {}
        self._opened: WeakSet[Sandbox] = WeakSet()
        self._complaint = ""

    def start(self) -> None:
        threading.Thread(target=self._choose_until_done, name="sandbox", daemon=True).start()
        threading.Thread(target=self._keep_sweeping, name="builds", daemon=True).start()

    def built_bots(self) -> tuple[BuiltBots, Trust] | None:
        """Where to run jobs, and the least trust that they need. None while there is nowhere."""
        if (offer := self.offer) is None:
            return None
        kind, least_trust = offer
        if kind not in self._built_bots:  # Games that are under way stay in the earlier kind.
            self._built_bots[kind] = self.open(kind)
        return self._built_bots[kind], least_trust

    def open(self, kind: str) -> BuiltBots:
        self._opened.add(sandbox := open_sandbox(kind, self._options, progress=logger.info))
        return BuiltBots(sandbox)

    def close(self) -> None:
        while self._built_bots:
            self._built_bots.popitem()[1].sandbox.close()

    def choose(self) -> bool:
        """False if the choice only stands in for Docker, which is worth another try."""
        if settings.SANDBOX != "auto":
            self._offer_kind(settings.SANDBOX)
            return True
        if not self._complaint and needs_image(self._options):
            self._make_offer("local", Trust.HOUSE, "Building the image; only house bots play yet.")
        try:
            self._offer_kind("docker")
        except SandboxError as error:
            self._stand_in_for_docker(error.cause)
            return False
        return True

    def sweep(self) -> None:
        remove_deleted_builds(self._options.cache)
        for sandbox in list(self._opened):
            sandbox.forget_removed()

    def _stand_in_for_docker(self, cause: str) -> None:
        least_trust = Trust.ANYONE
        if expects_docker(self._options) and not settings.ALLOW_UNCONFINED:
            least_trust = Trust.STAFF
            cause += (
                " Only house bots and the staff's uploads run until it works. `hegemon doctor` "
                "says more. To do without Docker, set HEGEMON_SANDBOX=local."
            )
        if cause != self._complaint:
            self._offer_kind("local", least_trust, cause)
            self._complaint = cause

    def _offer_kind(self, kind: str, least_trust: Trust = Trust.ANYONE, remark: str = "") -> None:
        with open_sandbox(kind, self._options, progress=logger.info) as sandbox:
            if not (sandbox.confined or settings.ALLOW_UNCONFINED):
                least_trust = Trust.STAFF
        self._report(confined=sandbox.confined)
        self._make_offer(sandbox.name, least_trust, f"{sandbox.explanation} {remark}".strip())

    def _make_offer(self, kind: str, least_trust: Trust, note: str) -> None:
        logger.info("Worker: %s", note)
        program.use_sandbox(kind, self._options)
        self.offer = kind, least_trust
        self._report(least_trust=least_trust, note=note)

    def _choose_until_done(self) -> None:
        while True:
            started = time.monotonic()
            try:
                if self.choose():
                    return
            except (SandboxError, OSError) as error:
                if str(error) != self._complaint:
                    self._complaint = str(error)
                    logger.error("No bot can run until this is fixed: %s", error)
                    self._report(note=self._complaint)
            # An image that fails to build can take a minute to do so.
            pause = _SECONDS_BETWEEN_TRIES + 3 * (time.monotonic() - started)
            time.sleep(min(pause, _MOST_SECONDS_BETWEEN_TRIES))

    def _keep_sweeping(self) -> None:
        while True:
            try:
                self.sweep()
            except (DatabaseError, OSError) as error:
                logger.warning("The builds of deleted bots could not be removed yet: %s", error)
            connection.close()
            time.sleep(_SECONDS_BETWEEN_SWEEPS)
