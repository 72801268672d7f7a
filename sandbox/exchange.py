"""Runs a process that is not interactive: one input, and all of its output."""

import contextlib
import os
import selectors
import time
from collections.abc import Callable

from .interface import ExitReport, Process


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
