"""Its child keeps the pipes open.

Verdict: crash
"""

import os
import time

from keeper import play

play(moves=1)
if os.fork() == 0:
    time.sleep(60)
os._exit(1)
