"""Has a child hold 320 MiB.

Verdict: memory
"""

import os
import time

from keeper import play

play(moves=1)
if os.fork() == 0:
    hoard = b"x" * (320 << 20)
time.sleep(60)
