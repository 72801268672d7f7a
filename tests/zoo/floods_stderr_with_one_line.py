"""Logs a line with no end, and no answer.

Verdict: timeout
"""

import os
import time

from keeper import play

play(moves=1)
while time.process_time() < 60:
    os.write(2, b"x" * 10_000)
