"""Keeps a few child processes running, and leaves none behind."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from django.db import connections

logger = logging.getLogger(__name__)

_SECONDS_TO_STOP = 20
_SECONDS_BEFORE_RESTART = 1.0


def supervise(children: Mapping[str, Callable[[], None]]) -> None:
    """Run each child, again if it dies, until Ctrl-C or SIGTERM."""
    stopping = False

    def stop(*_: object) -> None:
        nonlocal stopping
        stopping = True

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signal.signal(signal.SIGHUP, stop)

    connections.close_all()
    lifeline = os.pipe()  # it closes the moment that this process ends, however it ends
    running = {name: _start(name, child, lifeline) for name, child in children.items()}
    try:
        while not stopping:
            wait([process.sentinel for process in running.values()], timeout=0.1)
            for name, process in running.items():
                if not process.is_alive() and not stopping:
                    logger.warning("The %s ended (%s) and starts again.", name, process.exitcode)
                    time.sleep(_SECONDS_BEFORE_RESTART)
                    running[name] = _start(name, children[name], lifeline)
    finally:
        for process in running.values():
            process.terminate()
        deadline = time.monotonic() + _SECONDS_TO_STOP
        for process in running.values():
            process.join(max(0, deadline - time.monotonic()))
            process.kill()


def _start(name: str, child: Callable[[], None], lifeline: tuple[int, int]) -> BaseProcess:
    own_end, parents_end = lifeline

    def run() -> None:
        os.close(parents_end)
        os.setsid()  # so that Ctrl-C reaches only the supervisor, and never a bot
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        threading.Thread(target=_stop_when_orphaned, args=[own_end], daemon=True).start()
        child()

    # Forked, because loading Django again in each child would double the time to start.
    process = multiprocessing.get_context("fork").Process(target=run, name=name)
    process.start()
    return process


def _stop_when_orphaned(lifeline: int) -> None:
    os.read(lifeline, 1)
    os.kill(os.getpid(), signal.SIGTERM)
