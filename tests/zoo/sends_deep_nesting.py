"""Brackets too deep to parse are stray output.

Verdict: none
"""

from keeper import answer, play

message = play(moves=1)
print('{"action":' + "[" * 60_000)
answer(message)
play()
