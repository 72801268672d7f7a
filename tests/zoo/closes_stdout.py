"""Lives on with no way to answer.

Verdict: timeout
"""

import os
import time

from keeper import play

play(moves=1)
os.close(1)
time.sleep(60)
