"""Waits for the other side of a remote move, which is another process, perhaps on another machine.

All that they share is the database. So one thread of each process asks it, for all who wait there.
"""

import logging
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from django.db import Error as DatabaseError
from django.db import connection

logger = logging.getLogger(__name__)

OpenMessages = dict[str | None, list[int]]
"""Their ids, by the key of the connection that may fetch them."""

# Until so many seconds after anything last changed, it looks this often.
_PACE = ((0.05, 0.001), (30, 0.004), (float("inf"), 0.05))
_SECONDS_BETWEEN_DEADLINES = 0.1
# It is asked so often that building a query would be felt.
_OPEN_MESSAGES = """
    SELECT m.id, c.key FROM remote_message m LEFT JOIN remote_connection c ON c.bot_id = m.bot_id
    WHERE m.answer IS NULL
"""


class _Wait(NamedTuple):
    is_over: Callable[[OpenMessages], bool]
    deadline: float
    then: Callable[[], object]


class Watcher:
    def __init__(self) -> None:
        self._new: list[_Wait] = []
        self._added = threading.Condition()
        self._thread: threading.Thread | None = None
        self.waiting = 0

    def watch(
        self, is_over: Callable[[OpenMessages], bool], seconds: float, then: Callable[[], object]
    ) -> None:
        """Call `then`, in the watcher's thread, once the wait is over or the time is up."""
        with self._added:
            self._new.append(_Wait(is_over, time.monotonic() + seconds, then))
            self._added.notify()
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
                self._thread.start()

    def _run(self) -> None:
        waits, earlier = list[_Wait](), OpenMessages()
        changed = looked_at_all = -float("inf")
        while True:
            pause = next(pause for most, pause in _PACE if time.monotonic() - changed <= most)
            with self._added:
                self._added.wait_for(lambda: self._new, pause if waits else None)
                new, self._new = self._new, []
            messages, now = _open_messages(), time.monotonic()
            if messages is not None and messages != earlier:
                earlier, changed = messages, now
            if now == changed or now > looked_at_all + _SECONDS_BETWEEN_DEADLINES:
                waits, new, looked_at_all = [], waits + new, now
            for wait in new:
                if now > wait.deadline or (messages is not None and wait.is_over(messages)):
                    wait.then()
                else:
                    waits.append(wait)
            self.waiting = len(waits)


def _open_messages() -> OpenMessages | None:
    try:
        with connection.cursor() as cursor:
            cursor.execute(_OPEN_MESSAGES)
            messages: OpenMessages = {}
            for pk, key in cursor.fetchall():
                messages.setdefault(key, []).append(pk)
            return messages
    except DatabaseError as error:
        logger.warning("The remote bots must wait: %s", error)
        connection.close()
        time.sleep(0.5)
        return None


watcher = Watcher()
