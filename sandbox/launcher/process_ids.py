"""Keeps a run from leaving a number for the next one in the kernel's counter of process ids.

A sandbox with ids of its own moves the counter on by the same step after every run. Without them
the counter is the host's, and only its low bits can be hidden, by a random step.
"""

import ctypes
import os
import sys

from .libc import address_of, call

_RANDOM_STEPS = 64
_THREADS_AT_ONCE = 4  # libc keeps the stacks of about so many


def latest() -> int:
    """0 where the counter is the host's."""
    if os.getpid() != 1:
        return 0
    with open("/proc/loadavg", "rb", buffering=0) as file:
        return int(file.read(200).split()[-1])


def move_on(rest_of_step: int) -> None:
    if sys.platform != "linux":
        return
    count = rest_of_step if os.getpid() == 1 else os.urandom(1)[0] % _RANDOM_STEPS
    # A thread that only calls a function of libc is the cheapest thing that takes an id.
    thread, work = ctypes.c_ulong(), address_of("getpid")
    for done in range(0, count, _THREADS_AT_ONCE):
        started = [
            thread.value
            for _ in range(min(_THREADS_AT_ONCE, count - done))
            if call("pthread_create", ctypes.addressof(thread), None, work, None) == 0
        ]
        for each in started:
            call("pthread_join", each, None)
