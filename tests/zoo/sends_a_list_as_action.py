"""The action is not a string.

Verdict: illegal
"""

from keeper import play, say

message = play(moves=1)
say(id=message["id"], action=message["legal"])
play()
