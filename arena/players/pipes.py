"""Lines to and from a running bot. Nothing here blocks past a deadline, whatever the bot does."""

import os
import select
import time
from collections.abc import Callable

from arena.players.faults import Symptom
from arena.players.logs import LogRecorder
from arena.players.protocol import MAX_LINE_BYTES, parse_reply
from hegemon_kit.rules import Json
from sandbox.interface import Process

_READ_BYTES = 64 * 1024
# More than any pipe holds. It is limited because the bot's children may still be writing.
_DRAIN_READS = 32

Parse = Callable[[bytes, str], Json | None]


class NoAnswer(Exception):
    def __init__(self, symptom: Symptom) -> None:
        super().__init__(symptom)
        self.symptom = symptom


class BotPipes:
    def __init__(
        self,
        process: Process,
        log: LogRecorder,
        parse: Parse = parse_reply,
        max_line: int = MAX_LINE_BYTES,
    ) -> None:
        self.last_line = b""
        """The latest stdout line of the current exchange, finished or not."""
        self._process = process
        self._log = log
        self._parse, self._max_line = parse, max_line
        self._unsent = b""
        self._unread = b""
        self._ended = False
        self._was_blocked = False
        self._open = {process.stdout, process.stderr}
        self._poll = select.poll()
        for descriptor in (*self._open, process.ended):
            self._poll.register(descriptor, select.POLLIN)

    def await_output(self, deadline: float) -> None:
        while not (self._unread or self._ended) and (seconds := deadline - time.monotonic()) > 0:
            self._wait(seconds)

    def await_reply(self, awaited: str, patience: Callable[[bool], float]) -> Json:
        """Wait for the object with the awaited key. Raises NoAnswer.

        `patience` is told whether the bot may have been blocked by a pipe since the last call. It
        gives the seconds to wait before it is asked again, and 0 when time is up.
        """
        self.last_line = b""
        self._was_blocked = True  # until it got its question
        # A bot that has not taken in the whole question is not answering it.
        while self._unsent or (reply := self._next_reply(awaited)) is None:
            if self._ended or not (seconds := patience(self._was_blocked)):
                self.last_line = self._unread or self.last_line
                raise NoAnswer(self._diagnose())
            self._was_blocked = bool(self._unsent)
            self._wait(seconds)
        self._wait(0)  # What it logged before it answered belongs to this decision.
        return reply

    def send(self, message: bytes) -> None:
        self._unsent += message
        self._write()
        if self._unsent:
            self._poll.register(self._process.stdin, select.POLLOUT)

    def hang_up(self) -> None:
        if self._unsent:
            self._poll.unregister(self._process.stdin)
            self._unsent = b""
        self._process.close_stdin()

    def log_until_exit(self, deadline: float) -> None:
        """Log what is left to read, and what more comes until the output ends or the deadline."""
        while self._open and not self._ended and time.monotonic() < deadline:
            self._wait(max(0.0, deadline - time.monotonic()))
            self._log_unread()
        self._drain()
        self._log_unread()

    def _diagnose(self) -> Symptom:
        if self._ended:
            return Symptom.ENDED
        if self._unsent:
            return Symptom.NOT_READING
        if self._process.stdout not in self._open:
            return Symptom.CLOSED_STDOUT
        return Symptom.NO_NEWLINE if self._unread else Symptom.SILENT

    def _next_reply(self, awaited: str) -> Json | None:
        if not self._unread:
            return None
        *lines, unfinished = self._unread.split(b"\n")
        reply, stray = None, 0
        for self.last_line in lines:
            if len(self.last_line) > self._max_line:
                raise NoAnswer(Symptom.LONG_LINE)
            if (reply := self._parse(self.last_line, awaited)) is not None:
                break
            stray += len(self.last_line) + 1
        if stray:
            self._log.write(self._unread[:stray])
        if reply is not None:
            self._unread = self._unread[stray + len(self.last_line) + 1 :]
            return reply

        self._unread = unfinished
        if len(unfinished) > self._max_line:
            self.last_line = unfinished
            raise NoAnswer(Symptom.LONG_LINE)
        return None

    def _wait(self, seconds: float) -> None:
        for descriptor, _ in self._poll.poll(seconds * 1000):
            if descriptor == self._process.ended:
                self._ended = True
                self._drain()
            elif descriptor in self._open:
                self._read(descriptor)
            elif descriptor == self._process.stdin:
                self._write()
                if not self._unsent:
                    self._poll.unregister(descriptor)
        if self._unsent:
            self._log_unread()

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._process.stdin, self._unsent) :]
        except BlockingIOError:
            pass
        except ConnectionError:
            # Nobody will ever read it. The bot's exit or the clock gives the verdict.
            self._unsent = b""

    def _read(self, descriptor: int) -> bool:
        if descriptor not in self._open:
            return False
        try:
            output = os.read(descriptor, _READ_BYTES)
        except BlockingIOError:
            return False
        except ConnectionError:
            output = b""
        self._was_blocked |= len(output) >= select.PIPE_BUF  # The pipe may have been full.
        if not output:
            self._open.remove(descriptor)
            self._poll.unregister(descriptor)
        elif descriptor == self._process.stdout:
            self._unread += output
        else:
            self._log.write(output)
        return bool(output)

    def _drain(self) -> None:
        for descriptor in (self._process.stdout, self._process.stderr):
            for _ in range(_DRAIN_READS):
                if not self._read(descriptor):
                    break

    def _log_unread(self) -> None:
        self._log.write(self._unread)
        self._unread = b""
