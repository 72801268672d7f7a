"""Tournaments with no database. docs/tournaments.md gives the rules.

    plan, secret = Plan(Format.SWISS, entries), new_secret()    # store both
    publish(commitment(secret), tie_breaks(plan), estimate_games(plan))
    state = assess(plan, secret, results_so_far)
    while state.pending:
        for match in state.pending:
            state.add({match.number: [ranks_of(seats, match.deal) for seats in match.seatings]})
    write_archive(file, plan, secret, [], stored_replays)

Secrecy: no two matches share a deal, so a match's games may be shown as soon as all of them
are finished, and no sooner. The secret, and any `Match.deal`, may be shown only at the end.

Archives must verify for ever. A change to any schedule, draw or ranking here needs a new
archive version, with the old method kept for the old one.
"""

from .archive import write_archive
from .archive_files import InvalidArchive
from .draw import commitment, new_secret
from .knockout import Bracket, Tie
from .match import Match, Results
from .plan import Disqualification, Entry, Format, InvalidPlan, Plan
from .standings import Standing
from .state import State, assess, estimate_games, tie_breaks
from .verification import Verified, verify_archive

__all__ = [
    "Bracket",
    "Disqualification",
    "Entry",
    "Format",
    "InvalidArchive",
    "InvalidPlan",
    "Match",
    "Plan",
    "Results",
    "Standing",
    "State",
    "Tie",
    "Verified",
    "assess",
    "commitment",
    "estimate_games",
    "new_secret",
    "tie_breaks",
    "verify_archive",
    "write_archive",
]
