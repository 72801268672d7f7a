"""Starts 80 threads.

Verdict: crash
"""

import threading
import time

from keeper import play

play(moves=1)
for _ in range(80):
    threading.Thread(target=time.sleep, args=[60], daemon=True).start()
time.sleep(60)
