"""What every back end offers: limits in, pipes out, and one exit report at the end."""

import contextlib
import enum
import os
import selectors
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self


class SandboxError(Exception):
    """The sandbox itself failed. This is never the program's fault."""

    def __init__(self, cause: str, cure: str = "") -> None:
        super().__init__(f"{cause}\n{cure}".rstrip())
        self.cause, self.cure = cause, cure


class BuildFailed(Exception):
    """The source does not build. `output` holds the compiler's messages."""

    def __init__(self, summary: str, output: str) -> None:
        super().__init__(summary, output)
        self.summary = summary
        self.output = output

    def __str__(self) -> str:
        return self.summary


@dataclass(frozen=True)
class Limits:
    memory_mib: int = 256
    processes: int = 64  # threads count too
    cpus: float = 1.0
    scratch_mib: int = 32


@dataclass(frozen=True)
class Source:
    """Unpacked source code. `entry` is a POSIX path inside `folder`."""

    folder: Path
    runtime: str
    entry: str
    packages: tuple[str, ...] = ()
    """Requirements for a Python program, such as scipy>=1.14. The caller vouches for them."""
    preferred_versions: tuple[str, ...] = ()
    """NAME==VERSION, for whichever of these are installed, if that meets the requirements."""


@dataclass(frozen=True)
class Program:
    """A finished build. It owns its files, so it outlives its source, and it can be pickled."""

    digest: str
    folder: Path
    runtime: str
    entry: str
    packages: tuple[str, ...] = ()
    """NAME==VERSION for each package that it asked for, and for all that those need."""
    arguments: tuple[str, ...] = ()
    supervisor: str = ""
    """Python source that is run in its place, with the program's own command as its arguments."""
    environment: tuple[tuple[str, str], ...] = ()
    """More variables for this run."""


class Ending(enum.Enum):
    EXITED = "exited"  # by itself, with `code`
    SIGNALLED = "signalled"  # by the signal numbered `code`
    OUT_OF_MEMORY = "out of memory"
    STOPPED = "stopped"  # still running when it was told to finish


@dataclass(frozen=True)
class ExitReport:
    ending: Ending
    code: int = 0
    detail: str = ""
    """Set when the sandbox killed it: "it started more than 64 processes and threads"."""


class Process(ABC):
    """One run of a program. The descriptors are non-blocking and belong to this object."""

    stdin: int
    stdout: int
    stderr: int
    ended: int
    """Becomes readable when the program has ended, even if a child keeps its pipes open."""
    seconds_awake = float("inf")
    """How long it has run, or queued to run, from `restart_delay` to the last `host_delay`."""

    @abstractmethod
    def pause(self) -> None:
        """Stop all of the program's processes. Harmless after it has ended."""

    @abstractmethod
    def resume(self) -> None:
        """Let them run again. Harmless after it has ended."""

    def restart_delay(self) -> None:
        """Forget the host's delays so far, as a new decision begins."""

    def host_delay(self) -> float:
        """Seconds that the host kept from the program since `restart_delay` or the last call.

        That is time in which its sandbox was frozen, and time that it queued for a processor
        behind other programs. Sleeping does not count, nor does queueing behind its own threads and
        children, so a program cannot raise the figure. Keeping it costs nothing per decision and
        asking costs a round trip, so ask only after a slow decision, and before `pause`.

        A stall of the caller itself is not included: the caller sees that in waking late.
        Raises SandboxError if the sandbox stays frozen.
        """
        return 0.0

    @abstractmethod
    def close_stdin(self) -> None: ...

    @abstractmethod
    def finish(self) -> ExitReport:
        """Kill what is left, close the descriptors and erase every trace of the run.

        A second call returns the same report. Raises SandboxError if the sandbox was lost.
        """


class Sandbox(ABC):
    """Builds and runs untrusted programs. One instance serves one thread."""

    name: str
    confined: bool
    """Whether programs are kept from the host's files and network."""
    explanation: str
    """One sentence for people: which back end this is, and why it was chosen."""
    offered_packages: tuple[str, ...] = ()
    """The canonical names of the Python packages that the operator lets a bot name."""

    @abstractmethod
    def build(self, source: Source) -> Program:
        """Build the source, or find its earlier build. Raises BuildFailed or SandboxError."""

    @abstractmethod
    def start(self, program: Program, limits: Limits) -> Process:
        """Start a fresh run, which shares nothing with earlier or concurrent ones."""

    def forget_removed(self) -> None:
        """Keep no copy of a program whose folder is gone. Any thread may call this."""

    @abstractmethod
    def close(self) -> None:
        """Leave no process or container behind."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def run_to_end(
    process: Process,
    seconds: float,
    on_stdout: Callable[[bytes], object],
    on_stderr: Callable[[bytes], object],
    message: bytes = b"",
) -> ExitReport:
    """The report says STOPPED if the time ran out. `message` must fit in a pipe."""
    deadline = time.monotonic() + seconds
    try:
        with contextlib.suppress(BrokenPipeError):
            os.write(process.stdin, message)
        process.close_stdin()
        with selectors.DefaultSelector() as selector:
            selector.register(process.stdout, selectors.EVENT_READ, on_stdout)
            selector.register(process.stderr, selectors.EVENT_READ, on_stderr)
            selector.register(process.ended, selectors.EVENT_READ)
            while selector.get_map() and (left := deadline - time.monotonic()) > 0:
                for key, _ in selector.select(left):
                    chunk = os.read(key.fd, 65536)
                    if chunk and key.data:
                        key.data(chunk)
                    else:
                        selector.unregister(key.fd)
    finally:
        report = process.finish()
    return report
