"""Runs a library on a stranger's file in a child process, with limits on memory and time."""

import os
import pickle
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Result = TypeVar("Result")

_START = "import sys; sys.path = sys.argv[1:]; import arena.child; arena.child.serve()"


class TooCostly(Exception):
    """The work needed more memory or time than it was given."""


def call(
    function: Callable[..., Result],
    *arguments: Any,
    memory_mib: int,
    seconds: int,
    files: Sequence[int] = (),
) -> Result:
    """Returns or raises what the function does. The child loads its module, so keep that light.

    `seconds` are processor time, so a busy machine refuses nothing more. `files` stay open there.
    """
    import signal  # only now, as the child has no use for these
    import subprocess

    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", _START, *map(os.path.abspath, sys.path)],
        input=pickle.dumps((function, arguments, memory_mib, seconds)),
        capture_output=True,
        pass_fds=files,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread would reserve memory
        check=False,
    )
    # A compiled library that is refused memory aborts.
    if -done.returncode in (signal.SIGXCPU, signal.SIGKILL, signal.SIGABRT):
        raise TooCostly
    if done.returncode:
        raise ChildProcessError(done.stderr.decode(errors="replace")[-2000:] or done.returncode)
    outcome: Result | Exception = pickle.loads(done.stdout)
    if isinstance(outcome, Exception):
        raise TooCostly if isinstance(outcome, MemoryError) else outcome
    return outcome


def serve() -> None:
    import resource

    function, arguments, memory_mib, seconds = pickle.load(sys.stdin.buffer)
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds}
    if sys.platform != "darwin":  # which refuses this one
        limits[resource.RLIMIT_AS] = memory_mib * 2**20
    for kind, limit in limits.items():
        _, most = resource.getrlimit(kind)
        resource.setrlimit(kind, (limit if most < 0 else min(limit, most), most))
    try:
        outcome = function(*arguments)
    except Exception as error:
        outcome = error.with_traceback(None)  # which frees the function's memory
    sys.stdout.buffer.write(pickle.dumps(outcome))
