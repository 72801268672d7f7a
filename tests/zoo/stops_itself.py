"""Stops itself, to pass for a paused container.

Verdict: timeout
"""

import os
import signal

from keeper import play

play(moves=1)
while True:
    os.kill(os.getpid(), signal.SIGSTOP)
