"""Holds 320 MiB.

Verdict: memory
"""

import time

from keeper import play

play(moves=1)
hoard = b"x" * (320 << 20)
time.sleep(60)
