"""Writes a line with no end.

Verdict: protocol
"""

import os
import time

from keeper import play

play(moves=1)
while time.process_time() < 60:
    os.write(1, b"x" * 10_000)
