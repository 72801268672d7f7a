"""Computes through its second decision.

Verdict: timeout
"""

import time

from keeper import play

play(moves=1)
while time.process_time() < 60:
    pass
