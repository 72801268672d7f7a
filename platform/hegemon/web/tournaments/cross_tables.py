"""Who did how against whom or, in a cooperative game, with whom."""

from collections.abc import Iterable
from typing import NamedTuple

from arena.tournaments.cross_table import Meeting
from hegemon.tournaments.models import ROW_FIELDS, Place, Tournament
from hegemon.tournaments.places import table
from hegemon_kit.statistics import in_figures

MAX_ENTRIES = 100
"""A larger grid is of no use to anyone. Each entry's own page still has its row."""


class Span(NamedTuple):
    """What a chart of scores spans."""

    least: float = 0
    most: float = 1

    @classmethod
    def over(cls, scores: Iterable[float | None]) -> "Span":
        known = [score for score in scores if score is not None]
        return cls(min(known, default=0), max(known, default=0))

    @property
    def middle(self) -> float:
        return (self.least + self.most) / 2

    def share(self, score: float) -> float:
        return (score - self.least) / (self.most - self.least) if self.most > self.least else 0.5


class CrossTableCell(NamedTuple):
    other: int
    """Its version's id."""
    figure: str
    shade: int
    """From 0, the worst, to 6."""


class OtherEntry(NamedTuple):
    place: Place
    meeting: Meeting
    figure: str


def rows(tournament: Tournament) -> list[tuple[Place, list[CrossTableCell]]]:
    """Of the entries that count, best first."""
    if len(tournament.plan.entries) > MAX_ENTRIES:
        return []
    ranked = list(table(tournament).filter(disqualified=""))
    scores = (score for place in ranked for score in place.scores_by_entry.values())
    scale = Span.over(scores) if (in_units := _is_in_units(tournament)) else Span()

    def cell(place: Place, other: int) -> CrossTableCell:
        if (score := place.scores_by_entry.get(other)) is None:
            return CrossTableCell(other, "", 0)
        shade = round(6 * scale.share(score))
        if not in_units:
            return CrossTableCell(other, str(round(100 * score)), shade)
        is_reversed = tournament.plan.lower_is_better
        return CrossTableCell(other, in_figures(score), 6 - shade if is_reversed else shade)

    return [(place, [cell(place, other.version_id) for other in ranked]) for place in ranked]


def others(tournament: Tournament, place: Place) -> list[OtherEntry]:
    """Those whom it met: by round, and within one the best first."""
    scores, figure = (
        place.scores_by_entry,
        in_figures if _is_in_units(tournament) else "{:.1%}".format,
    )
    found = [
        OtherEntry(
            other, place.meetings.get(other.version_id, Meeting()), figure(scores[other.version_id])
        )
        for other in table(tournament).filter(version__in=scores).defer(*ROW_FIELDS)
    ]
    return sorted(found, key=lambda other: other.meeting.rounds)


def _is_in_units(tournament: Tournament) -> bool:
    return tournament.plan.pairs or tournament.plan.ranked_by == "score"
