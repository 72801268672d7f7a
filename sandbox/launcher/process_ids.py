"""Keeps a run from leaving a number for the next one in the kernel's counter of process ids.

A sandbox with ids of its own moves the counter on by the same step after every run. Without them
the counter is the host's, and only its low bits can be hidden, by a random step.
"""

import ctypes
import os
import sys

from .libc import address_of, call

_RANDOM_STEPS = 64


def latest() -> int:
    """0 where the kernel does not say."""
    try:
        with open("/proc/loadavg", "rb", buffering=0) as file:
            return int(file.read(200).split()[-1])
    except OSError:
        return 0


def even_out(before: int, step: int) -> int:
    """Returns how many ids the run used, below 0 if the counter has wrapped round.

    Unless that is from 0 to `step`, the trace stays.
    """
    if os.getpid() != 1:
        _use_up(os.urandom(1)[0] % _RANDOM_STEPS if sys.platform == "linux" else 0)
        return 0
    used = latest() - before
    _use_up(step - used if used >= 0 else 0)
    return used


def _use_up(count: int) -> None:
    """A thread that only calls a function of libc is the cheapest thing that takes an id."""
    thread = ctypes.c_ulong()
    for _ in range(count):
        if call("pthread_create", ctypes.addressof(thread), None, address_of("getpid"), None) == 0:
            call("pthread_join", thread.value, None)
