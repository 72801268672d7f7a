"""Stops itself, to pass for a paused container.

Verdict: timeout
"""

import os
import signal
import time

from keeper import play

play(moves=1)
os.kill(os.getpid(), signal.SIGSTOP)
time.sleep(60)
