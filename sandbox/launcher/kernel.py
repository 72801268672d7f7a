"""The Linux features that guard the launcher and restrict the program. Elsewhere, nothing."""

import contextlib
import ctypes
import os
import resource
import signal
import struct
import sys

from . import landlock, syscalls
from .libc import call
from .orders import LaunchPlan

NOBODY = 65534
_SET_PARENT_DEATH_SIGNAL = 1
_SET_DUMPABLE = 4
_SET_CHILD_SUBREAPER = 36
_SET_NO_NEW_PRIVILEGES = 38
_CAPABILITY_VERSION = 0x20080522
# The kernel counts all of a user's tasks together, so this only backs up the launcher's own count.
_MAX_TASKS_OF_NOBODY = 4096


def become_guardian(plan: LaunchPlan) -> None:
    """Give up root, be untraceable, and inherit the program's orphans."""
    if sys.platform != "linux":
        return
    if plan["walls"] == "bubblewrap" and os.getuid() == 0:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NPROC, (_MAX_TASKS_OF_NOBODY,) * 2)
    call("prctl", _SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    allow_tracing(False)


def allow_tracing(allowed: bool) -> None:
    """Whether the same user's other processes can reach this one's memory and descriptors."""
    call("prctl", _SET_DUMPABLE, int(allowed), 0, 0, 0)


def start_own_group() -> None:
    """In a child of the launcher, which must not outlive it."""
    os.setsid()
    if sys.platform == "linux":
        call("prctl", _SET_PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)


def exit_signs(pid: int) -> list[int]:
    """A descriptor that becomes readable when the process ends, if the kernel has such things."""
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError, OSError):
            return [os.pidfd_open(pid)]
    return []


def stop_thread(pid: int, thread: int) -> None:
    with contextlib.suppress(AttributeError, OSError):
        call("tgkill", pid, thread, signal.SIGSTOP)


class Restrictions:
    """Prepared once, and applied in each child just before it becomes a program or a server."""

    def __init__(self, plan: LaunchPlan) -> None:
        self._walls = plan["walls"]
        self._filter = b""
        if self._walls == "landlock":
            self._ruleset = landlock.make_ruleset(plan["readable"], plan["scratch"])
            rules = [*syscalls.fair_play(), *syscalls.beyond_landlock()]
            self._filter = syscalls.compile_filter(rules)
        elif _has_filters(self._walls):
            self._filter = syscalls.compile_filter(list(syscalls.fair_play()))

    def apply(self) -> None:
        if sys.platform != "linux":
            return
        # When memory runs out, the kernel should pick the program and not the launcher.
        with contextlib.suppress(OSError):
            allow_tracing(True)
            descriptor = os.open("/proc/self/oom_score_adj", os.O_WRONLY)
            os.write(descriptor, b"1000")
        if self._walls == "docker":
            os.nice(19)  # It ranks only within the container, where the launcher must come first.
        call("prctl", _SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
        if self._walls == "landlock":
            header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION, 0))
            call("capset", ctypes.addressof(header), bytes(24))
            landlock.restrict_self(self._ruleset)
        if self._filter:
            syscalls.install(self._filter)


class RunRestrictions:
    """What a run cannot inherit from a fork server. They come on top of `Restrictions`."""

    def __init__(self, walls: str) -> None:
        self._walls = walls
        self.keeps_group_together = _has_filters(walls)
        if self.keeps_group_together:
            self._filter = syscalls.compile_filter(list(syscalls.one_group()))

    def apply(self) -> None:
        start_own_group()
        if self._walls == "landlock":
            # This takes no file away. It makes a domain of its own, with the server outside it.
            ruleset = landlock.make_ruleset([], ["/"])
            landlock.restrict_self(ruleset)
            os.close(ruleset)
            if not landlock.keeps_signals_in():
                rules = list(syscalls.signals_only_to(os.getpid()))
                syscalls.install(syscalls.compile_filter(rules))
        if self.keeps_group_together:
            syscalls.install(self._filter)


def _has_filters(walls: str) -> bool:
    return walls in ("docker", "landlock") or (sys.platform == "linux" and syscalls.available())
