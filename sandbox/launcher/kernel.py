"""The Linux features that guard the launcher and restrict the program. Elsewhere, nothing."""

import contextlib
import os
import resource
import sys

from .wire import Plan

_SET_DUMPABLE = 4
_SET_CHILD_SUBREAPER = 36
_SET_NO_NEW_PRIVILEGES = 38


def become_guardian() -> None:
    """Be untraceable, and inherit the program's orphans."""
    if sys.platform == "linux":
        from .libc import call

        call("prctl", _SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        call("prctl", _SET_DUMPABLE, 0, 0, 0, 0)


def exit_signs(pid: int) -> list[int]:
    """A descriptor that becomes readable when the process ends, if the kernel has such things."""
    with contextlib.suppress(AttributeError, OSError):
        if sys.platform == "linux":
            return [os.pidfd_open(pid)]
    return []


class Restrictions:
    """Prepared once, and applied in each child just before it becomes the program."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    def apply(self) -> None:
        if sys.platform != "linux":
            return
        from .libc import call

        call("prctl", _SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
