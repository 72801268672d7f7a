"""Plays properly, and leaves a daemon behind.

Verdict: none
"""

import os

from keeper import play

if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        os.execlp("sleep", "left-by-the-zoo", "60")
    os._exit(0)
play()
