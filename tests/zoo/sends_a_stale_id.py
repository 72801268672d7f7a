"""Answers one decision twice.

Verdict: protocol
"""

from keeper import answer, play

message = play(moves=1)
answer(message)
answer(message)
play()
