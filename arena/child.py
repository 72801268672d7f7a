"""Runs a library on a stranger's file in a child process, with limits on memory and time."""

import os
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar, cast

Result = TypeVar("Result")

_START = "import sys; sys.path = sys.argv[1:]; import arena.child; arena.child.serve()"


class TooCostly(Exception):
    """The work needed more memory or time than it was given."""


def call(function: Callable[..., Result], *arguments: Any, **limits: Any) -> Result:
    """Returns or raises what the function does. The limits are those of `stream`."""
    [outcome] = stream(_yield_result, function, *arguments, **limits)
    return cast(Result, outcome)


def _yield_result(function: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    yield function(*arguments)


def stream(
    function: Callable[..., Iterable[Result]],
    *arguments: Any,
    memory_mib: int,
    seconds: int,
    files: Sequence[int] = (),
) -> Iterator[Result]:
    """Yields or raises what the function does. The child loads its module, so keep that light.

    `seconds` are processor time, so a busy machine refuses nothing more. `files` stay open there.
    """
    import signal  # only now, as the child has no use for these
    import subprocess
    from tempfile import TemporaryFile

    with TemporaryFile() as asked, TemporaryFile() as log:
        pickle.dump((function, arguments, memory_mib, seconds), asked)
        asked.seek(0)
        with subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _START, *map(os.path.abspath, sys.path)],
            stdin=asked,
            stdout=subprocess.PIPE,
            stderr=log,
            pass_fds=files,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread would reserve memory
        ) as child:
            assert child.stdout
            while True:
                try:
                    outcome = pickle.load(child.stdout)
                except (EOFError, pickle.UnpicklingError):  # its exit code says if that is the end
                    break
                if isinstance(outcome, Exception):
                    raise TooCostly if isinstance(outcome, MemoryError) else outcome
                yield outcome
        # A compiled library that is refused memory aborts.
        if -child.returncode in (signal.SIGXCPU, signal.SIGKILL, signal.SIGABRT):
            raise TooCostly
        if child.returncode:
            log.seek(0)
            raise ChildProcessError(log.read().decode(errors="replace")[-2000:] or child.returncode)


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
        for outcome in function(*arguments):
            sys.stdout.buffer.write(pickle.dumps(outcome))
            sys.stdout.flush()
        return
    except Exception as error:
        failure = error.with_traceback(None)  # which frees the function's memory
    sys.stdout.buffer.write(pickle.dumps(failure))
