"""Plays properly, and will not leave afterwards.

Verdict: none
"""

import signal
import time

from keeper import play

signal.signal(signal.SIGTERM, signal.SIG_IGN)
play()
time.sleep(60)
