"""Logs two megabytes of lines, and plays on.

Verdict: none
"""

import os

from keeper import answer, play

message = play(moves=1)
os.write(2, b"thinking\n" * 200_000)
answer(message)
play()
