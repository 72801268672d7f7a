"""Writes stray lines and no answer.

Verdict: timeout
"""

import os
import time

from keeper import play

play(moves=1)
while time.process_time() < 60:
    os.write(1, b"thinking\n" * 1000)
