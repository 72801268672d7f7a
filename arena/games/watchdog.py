"""Turns an error or a hang in a game's own code into a GameError, for which no bot is blamed.

Like `inside.py`, it also runs in the sandbox.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType

from hegemon_kit.game import explain_error
from hegemon_kit.rules import GameError
from sandbox.interface import SandboxError

HANG_SECONDS: float = 10
HANG = "one step took over"
_TICKS = 10


class _Hang(BaseException):
    """Not an Exception, so that the game's own `except Exception` cannot swallow it."""


class GameCode:
    """Wrap each call of the game in `with`. It costs no system call."""

    def __init__(self, name: str = "", passing: tuple[type[Exception], ...] = ()) -> None:
        """The `passing` errors are not the game's fault."""
        self._when, self._passing = name and f"The code of the game {name} failed", passing
        self._ticks: int | None = None

    def __enter__(self) -> None:
        self._ticks = 0

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._ticks = None
        if isinstance(error, _Hang):
            error = GameError(f"{HANG} {HANG_SECONDS:g} s.").with_traceback(trace)
        elif isinstance(error, SystemExit) and error.code is not None:
            error = GameError("it called exit.").with_traceback(trace)
        if isinstance(error, Exception) and not isinstance(error, (SandboxError, *self._passing)):
            raise explain_error(error, self._when) from error

    def tick(self, *_: object) -> None:
        # Ticks, not a clock: a host that was paused for a minute gives only one.
        if self._ticks is not None:
            self._ticks += 1
            if self._ticks > _TICKS:
                raise _Hang


@contextmanager
def watching(code: GameCode) -> Iterator[GameCode]:
    """Only the main thread gets signals, so a hang in another thread goes unnoticed."""
    if threading.current_thread() is not threading.main_thread():
        yield code
        return
    handler = signal.signal(signal.SIGALRM, code.tick)
    timer = signal.setitimer(signal.ITIMER_REAL, HANG_SECONDS / _TICKS, HANG_SECONDS / _TICKS)
    try:
        yield code
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)
