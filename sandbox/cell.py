"""The owner's side of a launcher. A cell runs one program, once at a time, again and again."""

import contextlib
import json
import os
import signal
import socket
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from .interface import Ending, ExitReport, Process, SandboxError
from .launcher import orders

PATIENCE_SECONDS = 20.0
_LONGEST_REPLY = 8192
_JUST_NOW_SECONDS = 0.02
_ABORTED = ExitReport(Ending.SIGNALLED, signal.SIGABRT)


def launcher_command(
    python: str, parent_folder: str, plan: orders.LaunchPlan, address: str
) -> list[str]:
    start = f"import sys; sys.path.append({parent_folder!r}); import launcher.main as m; m.main()"
    return [python, "-I", "-S", "-X", "utf8", "-c", start, json.dumps(plan), address]


class Cell(ABC):
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        connection.settimeout(PATIENCE_SECONDS)

    @abstractmethod
    def _destroy(self) -> None:
        """Remove the sandbox, whatever state it is in. Never raises."""

    def died_of_memory(self) -> bool:
        """Whether the launcher was lost to the program's own memory limit."""
        return False

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)
        self._connection.close()
        self._destroy()

    def tell(self, order: bytes) -> None:
        """A lost launcher is not reported here, but by the next `listen`."""
        with contextlib.suppress(OSError):
            self._connection.send(order)

    def hand_over(self, descriptors: list[int]) -> None:
        try:
            socket.send_fds(self._connection, [orders.START], descriptors)
        except OSError as error:
            raise SandboxError(f"The sandbox is gone: {error}.") from error

    def listen(self) -> dict[str, Any]:
        line = b""
        try:
            while not line.endswith(b"\n") and len(line) < _LONGEST_REPLY:
                chunk = self._connection.recv(_LONGEST_REPLY)
                if not chunk:
                    raise SandboxError("The sandbox ended unexpectedly.")
                line += chunk
            return dict(json.loads(line))
        except TimeoutError as error:
            self._connection.close()  # A late reply must not be taken for the next one.
            raise SandboxError("The sandbox stopped answering.") from error
        except (OSError, ValueError, TypeError, RecursionError) as error:
            raise SandboxError(f"The sandbox was lost: {error}.") from error


class CellProcess(Process):
    def __init__(
        self, cell: Cell, release: Callable[["CellProcess", bool], None], aborts_on_full_heap: bool
    ) -> None:
        """`release` is called at the finish, with whether the cell is fit for another run."""
        self.cell = cell
        self._release = release
        self._aborts_on_full_heap = aborts_on_full_heap
        self._outcome: ExitReport | SandboxError | None = None
        self._open: list[int] = []
        self._resumed = time.monotonic()
        self._delay_told = 0.0
        self.ids_used = 0
        theirs: list[int] = []
        try:
            for ours_writes in (True, False, False, False):
                reader, writer = os.pipe()
                self._open.append(writer if ours_writes else reader)
                theirs.append(reader if ours_writes else writer)
                os.set_blocking(self._open[-1], False)
                with contextlib.suppress(OSError):
                    os.fchmod(reader, 0o666)  # or another user could not open /dev/stderr
            cell.hand_over(theirs)
        except BaseException:
            self._close_descriptors()
            raise
        finally:
            for descriptor in theirs:
                os.close(descriptor)
        self.stdin, self.stdout, self.stderr, self.ended = self._open

    def pause(self) -> None:
        if not self._outcome:
            self.cell.tell(orders.PAUSE)

    def resume(self) -> None:
        if not self._outcome:
            self._resumed, self._delay_told = time.monotonic(), 0.0
            self.cell.tell(orders.RESUME)

    def restart_delay(self) -> None:
        if time.monotonic() - self._resumed > _JUST_NOW_SECONDS:  # Quick moves cost no order.
            self.resume()

    def host_delay(self) -> float:
        if self._outcome:
            return 0.0
        since_order = time.monotonic() - self._resumed
        self.cell.tell(orders.DELAY)
        try:
            reply = self.cell.listen()
        except SandboxError:
            self.finish()  # Raises, unless the loss was the program's own fault.
            return 0.0
        delay, held_up, since_obeyed, self.seconds_awake = (
            figure if isinstance(figure := reply.get(name), float) else 0.0
            for name in ("delay", "held_up", "since_resumed", "awake")
        )
        # A hold-up before the program was resumed counts only from when the order was sent.
        delay += max(0.0, min(held_up, since_order - since_obeyed))
        news = max(0.0, delay - self._delay_told)
        self._delay_told += news
        return news

    def close_stdin(self) -> None:
        if self.stdin in self._open:
            self._open.remove(self.stdin)
            os.close(self.stdin)

    def finish(self) -> ExitReport:
        if not self._outcome:
            self._outcome = SandboxError("The run was interrupted while it was being ended.")
            reusable = False
            try:
                self.cell.tell(orders.FINISH)
                reply = self.cell.listen()
                self._outcome = _exit_report(reply)
                if self._aborts_on_full_heap and self._outcome == _ABORTED:
                    self._outcome = ExitReport(Ending.OUT_OF_MEMORY)
                reusable = reply.get("reusable") is True
                self.ids_used = ids if isinstance(ids := reply.get("ids"), int) else 0
            except SandboxError as error:
                own_doing = self.cell.died_of_memory()
                self._outcome = ExitReport(Ending.OUT_OF_MEMORY) if own_doing else error
            finally:
                self._close_descriptors()
                self._release(self, reusable)
        if isinstance(self._outcome, SandboxError):
            raise self._outcome
        return self._outcome

    def _close_descriptors(self) -> None:
        self.stdin = -1  # A thread that comes back from a wait must not write to another file.
        while self._open:
            os.close(self._open.pop())


def _exit_report(reply: dict[str, Any]) -> ExitReport:
    if reply.get("fault"):
        raise SandboxError(f"The sandbox could not start {reply['fault']}.")
    try:
        return ExitReport(Ending(reply["ending"]), int(reply["code"]), str(reply["detail"]))
    except (KeyError, ValueError, TypeError, OverflowError) as error:
        raise SandboxError("The sandbox sent a report that makes no sense.") from error
