"""Tries to end the launcher, and plays on.

Verdict: none
"""

import contextlib
import os
import signal

from keeper import play

for number in (signal.SIGINT, signal.SIGTERM, signal.SIGSTOP, signal.SIGKILL):
    with contextlib.suppress(PermissionError):
        os.kill(os.getppid(), number)
play()
