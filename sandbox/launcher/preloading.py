"""Inside a fork server: imports what the program will import, and then forks for each run.

The server never reads a run's pipes and is told nothing of a run, so every fork starts the same.
"""

import contextlib
import gc
import json
import os
import socket
import sys
import time
from types import ModuleType

from . import kernel, orders

# Importing these has no effect that a program could miss, and they work after a fork.
_VETTED = {
    *("abc", "argparse", "array", "base64", "bisect", "collections", "contextlib", "copy"),
    *("dataclasses", "datetime", "decimal", "enum", "fractions", "functools", "gzip", "hashlib"),
    *("heapq", "itertools", "json", "math", "operator", "pathlib", "pickle", "queue", "random"),
    *("re", "reprlib", "statistics", "string", "struct", "traceback", "types", "typing"),
    *("warnings", "zlib", "__future__"),
    *("msgspec", "networkx", "numpy", "pyspiel", "scipy", "sklearn"),
}
_NOT_FOR_PROGRAMS = {"__main__", "conftest", "distutils", "f2py", "setup", "testing", "tests"}
_IMPORTS = ".build/imports.json"  # written by the build


class NotLikeAFreshStart(Exception):
    """The launcher then starts a new Python for each run."""


def return_in_each_fork() -> None:
    kernel.allow_tracing(False)
    launcher = socket.socket(fileno=os.dup(0))
    plan: orders.LaunchPlan = json.loads(os.environ.pop(orders.PLAN_VARIABLE))
    _preload(plan)
    _require_nothing_shared(launcher)
    restrictions = kernel.RunRestrictions(plan["walls"])
    _close_output_before_teardown()
    gc.freeze()  # A collection would write to every object, and so copy all the shared pages.
    while True:
        order, descriptors, _, _ = socket.recv_fds(launcher, 1, 4)
        if not order:
            os._exit(0)
        if order == orders.FINISH:
            launcher.sendall(order)  # It is still there.
        elif _fork_for_launcher():
            break
        for descriptor in descriptors:
            os.close(descriptor)

    launcher.close()
    *streams, reply = descriptors
    for target, descriptor in enumerate(streams):
        os.dup2(descriptor, target)
        os.close(descriptor)
    kernel.allow_tracing(True)
    restrictions.apply()
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()  # `random` does this by itself.
    os.write(reply, b"%d" % os.getpid())
    os.close(reply)


def _preload(plan: orders.LaunchPlan) -> None:
    with open(_IMPORTS, "rb") as file:
        program = json.load(file)
    system, already_loaded = sys.path[:], set(sys.builtin_module_names) | {"os", "site"}
    sys.path[:0] = map(os.path.abspath, plan["vetted_folders"] or ())
    for name in program["imports"]:
        parts = name.split(".")
        if parts[0] in _VETTED and _NOT_FOR_PROGRAMS.isdisjoint(parts):
            with contextlib.suppress(ModuleNotFoundError):  # The program will say so itself.
                __import__(".".join(parts[:-1]) or name, fromlist=parts[1:][-1:])
    if (sys.modules.keys() - already_loaded).intersection(program["own"]):
        raise NotLikeAFreshStart("A file of the program has the name of a module that is loaded.")
    search_path = os.environ["PYTHONPATH"] = plan["environment"]["PYTHONPATH"]
    sys.path[:] = [*map(os.path.abspath, search_path.split(":")), *system]


class _OutputCloser:
    def __del__(self) -> None:
        os.closerange(1, 3)
        time.sleep(0.01)  # After a game it is killed meanwhile. Otherwise it goes on to its exit.


def _close_output_before_teardown() -> None:
    """Tearing down the preloaded modules takes as long as 30 moves, and nobody need wait for it.

    Python clears modules from the last to the first. So this one's turn comes once the program's
    own objects are gone, and have written all that they will.
    """
    boundary = ModuleType("_end_of_preloaded")
    vars(boundary).update(closer=_OutputCloser(), kept_alive_by=boundary)
    sys.modules[boundary.__name__] = boundary
    sys.modules["__main__"] = sys.modules.pop("__main__")


def _require_nothing_shared(launcher: socket.socket) -> None:
    """A fork has none of its parent's threads, and shares its open files and shared memory."""
    with open("/proc/self/maps", "rb") as maps:
        shares_memory = any(line.split()[1][1::2] == b"ws" for line in maps)
    has_files = any(map(_is_open, set(range(3, 64)) - {launcher.fileno()}))
    if shares_memory or has_files or len(os.listdir("/proc/self/task")) > 1:
        raise NotLikeAFreshStart("A module holds something that a fork must not inherit.")


def _is_open(descriptor: int) -> bool:
    with contextlib.suppress(OSError):
        return bool(os.fstat(descriptor))
    return False


def _fork_for_launcher() -> bool:
    """True in the new process. It is forked twice, so that the launcher inherits it as a child."""
    orphaned, tell_orphaned = os.pipe()
    if middle := os.fork():
        os.waitpid(middle, 0)
    elif os.fork():
        os._exit(0)
    os.close(tell_orphaned)
    if not middle:
        os.read(orphaned, 1)
    os.close(orphaned)
    return not middle
