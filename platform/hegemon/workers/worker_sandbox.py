"""A worker's sandbox, from the first start, when its image may be missing, to the last."""

import logging
import threading
import time
from collections.abc import Callable

from django.conf import settings

from hegemon.bots.built_bots import BuiltBots
from hegemon.jobs.models import Trust
from sandbox import Options, SandboxError, needs_image, open_sandbox

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_TRIES = 5


class WorkerSandbox:
    """Chooses the sandbox in the background, and says meanwhile whose code may run."""

    def __init__(self, report: Callable[..., None]) -> None:
        self._report = report
        self._options = Options.from_environment(settings.DATA / "builds", [settings.DATA])
        self.offer: tuple[str, Trust] | None = None
        """The kind of sandbox, and the least trust that code needs to run in it."""
        self._built_bots: BuiltBots | None = None

    def start(self) -> None:
        threading.Thread(target=self._choose_until_done, name="sandbox", daemon=True).start()

    def built_bots(self) -> tuple[BuiltBots, Trust] | None:
        """Where to run jobs, and the least trust that they need. None while there is nowhere."""
        if (offer := self.offer) is None:
            return None
        kind, least_trust = offer
        if self._built_bots is None or self._built_bots.sandbox.name != kind:
            self.close()
            self._built_bots = self.open(kind)
        return self._built_bots, least_trust

    def open(self, kind: str) -> BuiltBots:
        return BuiltBots(open_sandbox(kind, self._options, progress=logger.info))

    def close(self) -> None:
        built_bots, self._built_bots = self._built_bots, None
        if built_bots is not None:
            built_bots.sandbox.close()

    def choose(self) -> None:
        if settings.SANDBOX == "auto" and needs_image(settings.SANDBOX, self._options):
            self._make_offer("local", Trust.HOUSE, "Building the image; only house bots play yet.")
        with open_sandbox(settings.SANDBOX, self._options, progress=logger.info) as sandbox:
            safe = sandbox.confined or settings.ALLOW_UNCONFINED
        self._report(confined=sandbox.confined)
        self._make_offer(sandbox.name, Trust.ANYONE if safe else Trust.STAFF, sandbox.explanation)

    def _choose_until_done(self) -> None:
        complaint = None
        while True:
            try:
                return self.choose()
            except (SandboxError, OSError) as error:
                if str(error) != complaint:
                    complaint = str(error)
                    logger.error("No bot can run until this is fixed: %s", complaint)
                    self._report(note=complaint)
                time.sleep(_SECONDS_BETWEEN_TRIES)

    def _make_offer(self, kind: str, least_trust: Trust, note: str) -> None:
        logger.info("Worker: %s", note)
        self.offer = kind, least_trust
        self._report(least_trust=least_trust, note=note)
