"""Times one answer, and leaves out the time that the host, not the bot, is to blame for."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from arena import cores
from sandbox.interface import Process, SandboxError

# The referee looks up this often, so that waking much later shows that it was itself held up.
_GLANCE_SECONDS = 0.05
_NEGLIGIBLE_SECONDS = 0.002
_LAST_LOOK_SECONDS = 0.001
# A loss beyond both this and the bot's own allowance is a stall, and no longer mere load.
_STALL_SECONDS = 1.0
_LONGEST_WAIT_IN_ALLOWANCES = 10
_SLEEP_SECONDS, _SHARE_AWAKE_IN_SLEEP = 0.25, 0.1


class HostStalled(SandboxError):
    def __init__(self) -> None:
        super().__init__("The host was paused or overloaded, and a bot could not answer in time.")


class Stopwatch:
    """Short delays are simply not charged. Only a stall has the game played again: if any delay
    did, a losing bot on a busy host could get a new game by answering a moment too late."""

    def __init__(self, process: Process, free_seconds: float, allowed_seconds: float) -> None:
        self._process = process
        self._free = free_seconds
        self._allowed = allowed_seconds
        process.restart_delay()
        self._started = self._glanced = time.monotonic()
        self._worked = time.thread_time()
        self._elapsed = 0.0
        self._in_doubt = 0.0  # the referee's latest delay, in which the answer may have come
        self._lost_by_referee = 0.0
        self._lost_by_bot = 0.0
        self._next_look_for_sleep = _SLEEP_SECONDS

    def patience(self, was_blocked: bool) -> float:
        """Seconds to wait for the answer before asking again, or 0 if the bot's time is up.

        The referee's own delays cost the bot nothing, unless it `was_blocked` since the last call:
        it had yet to get its question, or had filled a pipe.
        """
        cores.raise_if_stopped()
        # The caller has looked since the last glance, so the bot was silent until then at least.
        silent, earlier_delay = self._elapsed, self._in_doubt
        self._in_doubt = self._glance()
        if was_blocked:
            self._lost_by_referee += earlier_delay + self._in_doubt
            self._in_doubt = 0.0
        if silent - self._lost >= self._allowed:
            self._ask_sandbox()
            if silent - self._lost > self._allowed - _NEGLIGIBLE_SECONDS:
                return 0.0
            if silent > _LONGEST_WAIT_IN_ALLOWANCES * max(self._allowed, _STALL_SECONDS):
                raise HostStalled
        if self._elapsed > self._next_look_for_sleep:
            self._next_look_for_sleep *= 2
            cores.make_room_if(self._is_asleep)
        left = self._allowed - self._elapsed + self._lost
        return min(_GLANCE_SECONDS, max(left, _LAST_LOOK_SECONDS))

    def stop(self) -> float:
        """The seconds that the bot took, now that it has answered."""
        elapsed = time.monotonic() - self._started
        if elapsed <= self._free:
            return elapsed
        self._lost_by_referee += self._in_doubt + self._glance()
        self._ask_sandbox()
        if self._lost > max(self._allowed, _STALL_SECONDS):
            raise HostStalled
        return max(0.0, self._elapsed - self._lost)

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """While the bot is stopped."""
        self._lost_by_referee += self._in_doubt + self._glance()
        self._ask_sandbox()
        yield
        self._process.restart_delay()
        self._glanced, self._worked, self._in_doubt = time.monotonic(), time.thread_time(), 0.0
        self._started = self._glanced - self._elapsed

    @property
    def _lost(self) -> float:
        return max(self._lost_by_referee, self._lost_by_bot)  # Both may have seen the same stall.

    def _glance(self) -> float:
        """Reads the clock, and says for how long the referee was held up since it last did."""
        now, worked = time.monotonic(), time.thread_time()
        # Time spent on reading a flood of output is work that the bot made, and not a delay.
        away = (now - self._glanced) - (worked - self._worked)
        self._glanced, self._worked, self._elapsed = now, worked, now - self._started
        return away if away > 2 * _GLANCE_SECONDS else 0.0

    def _is_asleep(self) -> bool:
        self._ask_sandbox()
        return self._process.seconds_awake < _SHARE_AWAKE_IN_SLEEP * self._elapsed

    def _ask_sandbox(self) -> None:
        self._lost_by_bot += self._process.host_delay()
        self._glanced = time.monotonic()  # A bot can slow that answer, so its wait earns nothing.
