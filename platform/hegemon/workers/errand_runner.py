"""Does errands beside a worker's jobs, since a visitor is waiting for each."""

import logging
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from arena.games import process
from hegemon.jobs import errands

logger = logging.getLogger(__name__)

_AT_ONCE, _IN_A_LANE = 8, 2
_BUSY_SECONDS, _IDLE_SECONDS = 0.02, 0.1
_SECONDS_UNTIL_IDLE = 60


class ErrandRunner:
    def __init__(self) -> None:
        # Its threads stay until the end, as a sandbox may die with the thread that started it.
        self._threads = ThreadPoolExecutor(_AT_ONCE, "errand")
        self._under_way: dict[str, tuple[str, Future[None]]] = {}
        self._renewed = self._last_claim = -float("inf")
        self._stopping = threading.Event()

    def start(self) -> None:
        errands.are_done_here, process.elsewhere = True, None
        threading.Thread(target=self._run, name="errands", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def work(self) -> None:
        self._under_way = {key: one for key, one in self._under_way.items() if not one[1].done()}
        if self._under_way and time.monotonic() > self._renewed + settings.LEASE_SECONDS / 3:
            errands.renew(list(self._under_way))
            self._renewed = time.monotonic()
        for key, lane in errands.waiting().items():
            lanes = [lane for lane, _ in self._under_way.values()]
            if len(lanes) < _AT_ONCE and lanes.count(lane) < _IN_A_LANE and errands.claim(key):
                self._under_way[key] = lane, self._threads.submit(_do, key)
                self._last_claim = time.monotonic()

    def _run(self) -> None:
        pause = 0.0
        while not self._stopping.wait(pause):
            is_idle = time.monotonic() > self._last_claim + _SECONDS_UNTIL_IDLE
            pause = _IDLE_SECONDS if is_idle else _BUSY_SECONDS
            try:
                self.work()
            except DatabaseError as error:
                logger.warning("The errands must wait: %s", error)
                connection.close()
                pause = 1
        connection.close()


def _do(key: str) -> None:
    with closing(connection):
        errands.do(key)
