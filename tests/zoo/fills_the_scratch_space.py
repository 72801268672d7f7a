"""Writes 40 MiB.

Verdict: crash
"""

import os
import time
from pathlib import Path

from keeper import play

play(moves=1)
for number in range(40):
    Path(os.environ["TMPDIR"], str(number)).write_bytes(bytes(1 << 20))
time.sleep(60)
