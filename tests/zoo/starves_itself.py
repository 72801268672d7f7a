"""Queues behind its own children, to pass for a victim of overload.

Verdict: timeout
"""

import os
import time

from keeper import play

play(moves=1)
os.nice(19)
for _ in range(3):
    os.fork()
while time.process_time() < 10:
    pass
