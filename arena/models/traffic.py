"""Limits the calls that all processes of a machine have open at one endpoint.

It uses file locks, which a process that dies gives up by itself.
"""

import fcntl
import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .catalog import CALLS, Model, number

_SECONDS_BETWEEN_LOOKS = 0.02


class Traffic:
    def __init__(self, model: Model, folder: Path) -> None:
        self._folder = folder / _short(model.url)
        self._hold = self._folder / f"hold-{_short(model.id + model.key)}"

    @contextmanager
    def open_call(self) -> Iterator[None]:
        """Waits for a free place. Only the first in the queue looks for one."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with (self._folder / "queue").open("ab") as queue:
            fcntl.flock(queue, fcntl.LOCK_EX)
            while not (place := self._free_place()):
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        with place:
            yield

    def hold(self, seconds: float) -> None:
        """The provider wants no call of this model for so long."""
        if seconds > self.seconds_held():
            self._hold.touch()
            os.utime(self._hold, (until := time.time() + seconds, until))

    def seconds_held(self) -> float:
        with suppress(FileNotFoundError):
            return max(0, self._hold.stat().st_mtime - time.time())
        return 0

    def _free_place(self) -> BinaryIO | None:
        for place in range(number(CALLS)):
            file = (self._folder / str(place)).open("ab", buffering=0)
            with suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return file
            file.close()
        return None


def _short(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
