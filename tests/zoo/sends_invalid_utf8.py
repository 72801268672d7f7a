"""Bytes that are not text are stray output.

Verdict: none
"""

import os

from keeper import answer, decisions

for message in decisions():
    os.write(1, b'\xff\xfe{"action": "\xc3"}\n')
    answer(message)
