"""Runs a worker or a scheduler as a process of its own, until it is told to stop."""

import signal
import sys
import time
from typing import Protocol

DRAIN_SECONDS = 5


class Service(Protocol):
    def start(self) -> None: ...
    def stop(self) -> None: ...
    def drain(self) -> None:
        """Wait for what is under way."""

    def work(self) -> bool:
        """Do a little, and say whether there may be more at once."""


def run_until_stopped(service: Service, idle_seconds: float) -> None:
    """On SIGTERM or Ctrl-C, what is under way gets a few seconds, and is then handed back."""
    stopping = False

    def drain(*_: object) -> None:
        nonlocal stopping
        if not stopping:
            stopping = True
            signal.alarm(DRAIN_SECONDS)

    signal.signal(signal.SIGALRM, lambda *_: sys.exit())
    signal.signal(signal.SIGTERM, drain)
    signal.signal(signal.SIGINT, drain)
    service.start()
    try:
        while not stopping:
            if not service.work():
                time.sleep(idle_seconds)
        service.drain()
    finally:
        signal.alarm(0)
        service.stop()
