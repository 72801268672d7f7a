"""Tournaments with no database. docs/tournaments.md gives the rules.

A `Plan`, a secret and the results so far give a `TournamentState`, which says what to play next
and how the table stands. `local.py` is a short example of running one.

Secrecy: a match's games may be shown as soon as all of them are finished, and no sooner. Where
scores count, other matches may have its deal, but no entry can change once the plan is made.

The secret, and any match's deal, may be shown only at the end.

Archives must verify for ever. A change to any schedule, draw or ranking here needs a new
archive version, with the old method kept for the old one.
"""
