"""A line of NULs is stray output, but a NUL in the action spoils it.

Verdict: illegal
"""

import os

from keeper import play, say

message = play(moves=1)
os.write(1, b"\0\0\0\n")
say(id=message["id"], action=message["legal"][0] + "\0")
play()
