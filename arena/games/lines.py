"""Sends a game's program a message, and reads the line that it answers with."""

import contextlib
import os
import select
import signal
import time
from collections.abc import Callable

from arena import cores
from arena.text import printable, shorten
from hegemon_kit.rules import GameError
from sandbox.interface import Ending, ExitReport, Limits, Process, SandboxError

LIMITS = Limits(memory_mib=2048, processes=256, scratch_mib=256)
SILENCE = "wrote no whole line in"
_READ_BYTES = 2**18
_LOG_BYTES, _LOG_LINES = 4096, 15
_DELAY_SECONDS = 0.5


class NoLine(GameError):
    """Its text completes "the program ...". The process has been ended."""


class Lines:
    def __init__(
        self, process: Process, max_line_mib: int, on_log: Callable[[bytes], object] = len
    ) -> None:
        self._process, self._max_mib, self._on_log = process, max_line_mib, on_log
        self._unsent, self._unread, self._log = memoryview(b""), bytearray(), b""
        self._poll, self._has_ended = select.poll(), False
        for descriptor in (process.stdout, process.stderr, process.ended):
            self._poll.register(descriptor, select.POLLIN)

    def exchange(self, message: bytes, seconds: float, on_delay: Callable[[], object]) -> bytes:
        """The next line that is not blank. Raises NoLine."""
        self._unsent = memoryview(message)
        if not self._write():
            self._poll.register(self._process.stdin, select.POLLOUT)
        started = time.monotonic()
        if line := self._line_by(started + min(seconds, _DELAY_SECONDS)):
            return line
        deadline = started + seconds
        on_delay()
        while not (line := self._line_by(deadline)):
            if (lost := self._process.host_delay()) <= 0.1:  # a busy host's time is not its own
                raise self._failed(f"{SILENCE} {seconds:g} s")
            deadline += lost
        return line

    @property
    def log(self) -> str:
        """Its end, ready to follow a sentence."""
        lines = self._log.decode(errors="replace").splitlines()[-_LOG_LINES:]
        text = printable("\n".join(shorten(line, 300) for line in lines))
        return text and f"\nIts log ends:\n{text}"

    def close(self) -> None:
        with contextlib.suppress(SandboxError):
            self._process.finish()

    def _line_by(self, deadline: float) -> bytes:
        unread, searched = self._unread, 0
        while True:
            end = unread.find(b"\n", searched)
            if (searched := len(unread) if end < 0 else end) > self._max_mib << 20:
                raise self._failed(f"wrote a line of more than {self._max_mib} MiB")
            if end >= 0 and not self._unsent:
                line, searched = bytes(unread[:end]).removeprefix(b"\xef\xbb\xbf").strip(), 0
                del unread[: end + 1]
                if line:
                    return line
            elif self._has_ended:
                raise self._failed("")
            elif len(unread) > self._max_mib << 21:
                raise self._failed("wrote on and on, and did not read its message")
            if (seconds := deadline - time.monotonic()) <= 0:
                return b""
            if end < 0 or self._unsent:
                self._wait(seconds)

    def _wait(self, seconds: float) -> None:
        process, ready = self._process, self._poll.poll(seconds * 1000)
        for descriptor, _ in ready:
            if descriptor == process.stdin:
                if self._write():
                    self._poll.unregister(descriptor)
            elif descriptor == process.ended:
                self._has_ended = len(ready) == 1  # once all that it wrote is read
            elif not (output := os.read(descriptor, _READ_BYTES)):
                self._poll.unregister(descriptor)
            elif descriptor == process.stdout:
                self._unread += output
            else:
                self._log = (self._log + output)[-_LOG_BYTES:]
                self._on_log(output)

    def _write(self) -> bool:
        """Whether all is sent."""
        try:
            self._unsent = self._unsent[os.write(self._process.stdin, self._unsent) :]
        except BlockingIOError:
            pass
        except ConnectionError:  # its exit or the clock gives the verdict
            self._unsent = memoryview(b"")
        return not self._unsent

    def _failed(self, happened: str) -> NoLine:
        report = self._process.finish()
        is_told_by_exit = report.ending is Ending.OUT_OF_MEMORY or not happened
        return NoLine(how_it_ended(report) if is_told_by_exit else happened)


class Delays(contextlib.ExitStack):
    """Call it at a delay. The core is then another game's until the `with` ends."""

    def __call__(self) -> None:
        self.enter_context(cores.waiting())


def how_it_ended(report: ExitReport) -> str:
    if report.ending is Ending.OUT_OF_MEMORY:
        return f"used more than {LIMITS.memory_mib} MiB of memory"
    if report.ending is Ending.SIGNALLED:
        return f"was killed: {report.detail or signal.strsignal(report.code)}"
    return f"exited with code {report.code}"
