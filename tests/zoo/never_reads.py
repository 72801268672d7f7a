"""Says that it is ready, unasked, and never reads a byte.

Verdict: timeout
"""

import time

from keeper import say

say(ready=True)
time.sleep(60)
