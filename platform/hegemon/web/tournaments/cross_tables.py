"""Who did how against whom."""

from typing import NamedTuple

from arena.tournaments.cross_table import Meeting
from hegemon.tournaments.models import Place, Tournament
from hegemon.tournaments.places import table

MAX_ENTRIES = 100
"""A larger grid is of no use to anyone. Each entry's own page still has its row."""


class CrossTableCell(NamedTuple):
    opponent: int
    """Its version's id."""
    percent: int | None
    shade: int
    """From 0, lost throughout, to 6."""


class MetOpponent(NamedTuple):
    place: Place
    meeting: Meeting


def rows(tournament: Tournament) -> list[tuple[Place, list[CrossTableCell]]]:
    """Of the entries that count, best first."""
    if len(tournament.plan.entries) > MAX_ENTRIES:
        return []
    ranked = list(table(tournament).filter(disqualified=""))
    return [(place, [_cell(place, other.version_id) for other in ranked]) for place in ranked]


def opponents(tournament: Tournament, place: Place) -> list[MetOpponent]:
    """By round, and within one the best first."""
    met = table(tournament).filter(version__in=place.meetings).defer("meetings_json")
    found = [MetOpponent(other, place.meetings[other.version_id]) for other in met]
    return sorted(found, key=lambda opponent: opponent.meeting.rounds)


def _cell(place: Place, opponent: int) -> CrossTableCell:
    if meeting := place.meetings.get(opponent):
        return CrossTableCell(opponent, round(100 * meeting.share), round(6 * meeting.share))
    return CrossTableCell(opponent, None, 0)
