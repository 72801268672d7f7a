"""Sleeps through its second decision.

Verdict: timeout
"""

import time

from keeper import play

play(moves=1)
time.sleep(60)
