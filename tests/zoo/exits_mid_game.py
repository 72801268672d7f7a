"""Exits politely, but too soon.

Verdict: crash
"""

from keeper import play

play(moves=3)
