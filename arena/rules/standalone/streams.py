"""Bytes to and from several sandboxed programs at once. Nothing here waits for one of them."""

import contextlib
import os
import select
from collections.abc import Callable, Iterable

from arena.players.logs import LogRecorder
from sandbox.interface import ExitReport, Process, SandboxError

_MAX_UNSENT_BYTES = 64 * 2**20
_DRAIN_READS = 32  # more than any pipe holds


class Streams:
    def __init__(self, process: Process, on_output: Callable[[bytes], None]) -> None:
        self.process, self.log = process, LogRecorder()
        self.exit: ExitReport | None = None
        self.is_hung_up = False
        self._unsent = bytearray()
        self._readers = {process.stdout: on_output, process.stderr: self.log.write}

    def send(self, data: bytes) -> None:
        if not (self.exit or self.is_hung_up):
            self._unsent += data
            self._write()
            if len(self._unsent) > _MAX_UNSENT_BYTES:  # It has stopped reading, and will be late.
                self._unsent.clear()
                self.hang_up()

    def hang_up(self) -> None:
        """Its stdin is closed once it has taken all that was sent."""
        self.is_hung_up = True
        if not (self.exit or self._unsent):
            self.process.close_stdin()

    def finish(self) -> ExitReport:
        if not self.exit:
            for descriptor in list(self._readers):
                all(self._read(descriptor) for _ in range(_DRAIN_READS))
            self.exit = self.process.finish()
        return self.exit

    def close(self) -> None:
        with contextlib.suppress(SandboxError):
            self.process.finish()

    def watch(self, poll: select.poll) -> None:
        for descriptor in (*self._readers, self.process.ended):
            poll.register(descriptor, select.POLLIN)
        if self._unsent:
            poll.register(self.process.stdin, select.POLLOUT)

    def serve(self, ready: set[int]) -> None:
        for descriptor in ready & self._readers.keys():
            self._read(descriptor)
        if self._unsent and self.process.stdin in ready:
            self._write()
        if self.process.ended in ready:
            self.finish()

    def _write(self) -> None:
        try:
            del self._unsent[: os.write(self.process.stdin, self._unsent)]
        except BlockingIOError:
            pass
        except ConnectionError:
            self._unsent.clear()
        if self.is_hung_up:
            self.hang_up()

    def _read(self, descriptor: int) -> bool:
        try:
            data = os.read(descriptor, 65536)
        except BlockingIOError:
            return False
        except OSError:  # also if its sandbox was lost, and has closed the descriptor
            data = b""
        if data:
            self._readers[descriptor](data)
        else:
            del self._readers[descriptor]
        return bool(data)


def serve_all(programs: Iterable[Streams], seconds: float) -> None:
    """Waits at most so long for any of them to have something to do."""
    running, poll = [each for each in programs if not each.exit], select.poll()
    for each in running:
        each.watch(poll)
    ready = {descriptor for descriptor, _ in poll.poll(seconds * 1000)}
    for each in running:
        each.serve(ready)
