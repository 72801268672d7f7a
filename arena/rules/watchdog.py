"""Turns an error or a hang in a game's own code into a GameError, for which no bot is blamed."""

import ctypes
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType

from hegemon_kit.game import explain_error
from hegemon_kit.rules import GameError
from sandbox.interface import SandboxError

HANG_SECONDS = 10
HANG = "one step took over"
_TICK_SECONDS = 1.0
_WHOLE_GAME_SECONDS = 60


class _Hang(BaseException):
    """Not an Exception, so that the game's own `except Exception` cannot swallow it."""


class GameCode:
    """Wrap each call of the game in `with`. It costs no system call."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._ticks: int | None = None

    def __enter__(self) -> None:
        self._ticks = 0

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._ticks = None
        if isinstance(error, _Hang):
            error = GameError(f"{HANG} {HANG_SECONDS} s.").with_traceback(trace)
        elif isinstance(error, SystemExit) and error.code is not None:
            error = GameError("it called exit.").with_traceback(trace)
        if isinstance(error, Exception) and not isinstance(error, SandboxError):
            raise explain_error(error, f"The code of the game {self._name} failed") from error

    def tick(self, *_: object) -> None:
        # Ticks, not a clock: a host that was paused for a minute gives only one.
        if self._ticks is not None:
            self._ticks += 1
            if self._ticks * _TICK_SECONDS > HANG_SECONDS:
                raise _Hang


class GameCodeInAnyThread(GameCode):
    """Needs no signal, but starts a timer at each use. One use may go through a whole game."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._own = threading.local()

    def __enter__(self) -> None:
        thread = [threading.get_ident()]
        self._own.timer = timer = threading.Timer(_WHOLE_GAME_SECONDS, _raise_hang_in, thread)
        timer.daemon = True
        timer.start()

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._own.timer.cancel()
        super().__exit__(kind, error, trace)


def _raise_hang_in(thread: int) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Hang))


def _tick_for_a_thread(code: GameCode, thread: int, over: threading.Event) -> None:
    while not over.wait(_TICK_SECONDS):
        try:
            code.tick()
        except _Hang:
            _raise_hang_in(thread)


@contextmanager
def watching(name: str) -> Iterator[GameCode]:
    """Only the main thread gets signals. Elsewhere, a hang inside one call goes unnoticed."""
    code = GameCode(name)
    if threading.current_thread() is not threading.main_thread():
        over = threading.Event()
        ticking = code, threading.get_ident(), over
        threading.Thread(target=_tick_for_a_thread, args=ticking, daemon=True).start()
        try:
            yield code
        finally:
            over.set()
        return
    handler = signal.signal(signal.SIGALRM, code.tick)
    timer = signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)
    try:
        yield code
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)
