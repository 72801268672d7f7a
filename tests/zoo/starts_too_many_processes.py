"""Starts 80 processes.

Verdict: crash
"""

import os
import time

from keeper import play

play(moves=1)
for _ in range(80):
    os.posix_spawnp("sleep", ["sleep", "60"], {})
time.sleep(60)
