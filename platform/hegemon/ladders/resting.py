"""A bot that keeps forfeiting wastes the workers and teaches its owner nothing new."""

from collections.abc import Sequence

from arena.reports import Report
from hegemon.bots.models import Version
from hegemon.matches.models import Match, Seat

from .models import Entry

RECENT_GAMES = 20
MOST_FORFEITS = 10


def note_games(entry: Entry, seats: Sequence[Seat]) -> None:
    """Remember these games, and rest the entry if they call for it. The caller saves it."""
    marks = "".join("1" if seat.forfeit else "0" for seat in seats)
    entry.recent_forfeits = recent = (entry.recent_forfeits + marks)[-RECENT_GAMES:]
    reports = [seat.report for seat in seats if seat.report]
    if reports and recent.count("1") >= MOST_FORFEITS and not entry.version.bot.is_house:
        entry.rest_reason = (
            f"It forfeited {recent.count('1')} of its last {len(recent)} games. "
            f"{reports[-1].summary} {reports[-1].cure}"
        )


def note_failed_build(match: Match, version: Version, report: Report) -> None:
    """Such a version never gets a game, so pairing would ask for one for ever."""
    if not version.bot.is_house:
        match.ladder.entries.filter(version=version).update(
            rest_reason=f"It passed its check, but does not build now. {report.summary} "
            "Upload it again to see the compiler's messages, or ask the staff what has changed."
        )
