"""The cases in which an entry of a ladder with one side loses most against the best."""

from typing import NamedTuple

from django.db.models import QuerySet

from arena.ratings.cases import Loss, greatest_losses
from hegemon.ladders.models import Entry, Rating

_SHOWN = 8
_LINES_TRIED = 20


class LostCase(NamedTuple):
    loss: Loss
    own_game: int
    other_game: int


class WorstCases(NamedTuple):
    best: Rating
    shared: int
    lost: int
    listed: list[LostCase]


def worst_cases(entry: Entry, standings: QuerySet[Rating]) -> WorstCases | None:
    """Against the highest other line that shares a case with it."""
    scores = entry.ladder.case_scores.all()
    own = scores.filter(version=entry.version_id)
    for line in standings.exclude(entry=entry)[:_LINES_TRIED]:
        shared = scores.filter(version=line.entry.version_id, case__in=own.values("case"))
        if theirs := {row.case: row for row in shared}:
            ours = {row.case: row for row in own}
            points = ({case: row.points for case, row in rows.items()} for rows in (ours, theirs))
            losses = greatest_losses(next(points), next(points), entry.ladder.shape)
            listed = [
                LostCase(loss, ours[loss.case].game, theirs[loss.case].game)
                for loss in losses[:_SHOWN]
            ]
            return WorstCases(line, len(theirs), len(losses), listed)
    return None
