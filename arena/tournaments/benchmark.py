"""Ratings on a ladder's fixed scale, for a tournament in which the game's anchor plays."""

from collections.abc import Mapping

from arena import house
from arena.ratings.fitting import fit_for
from arena.ratings.records import Entrant
from arena.ratings.table import FittedRating
from arena.ratings.totals import LadderTotals
from arena.results import GameResult, MatchResult

from .state import TournamentState


def elo_ratings(
    state: TournamentState, results: Mapping[tuple[int, int], GameResult], anchor: str
) -> dict[str, FittedRating]:
    """By name. Empty without the anchor, or where the mean score is a fixed scale already."""
    plan, anchor = state.plan, house.PREFIX + anchor
    if plan.ranked_by != "wins" or all(entry.name != anchor for entry in plan.entries):
        return {}
    games = range(plan.layout.games)
    totals = LadderTotals(
        MatchResult(match.table, [results[number, game] for game in games])
        for number, match in state.matches.items()
    )
    entrants = [
        Entrant(each.id, each.id, each.name, owner_id=each.id, anchor=each.name == anchor)
        for each in plan.participants
    ]
    fit = fit_for(plan.shape, entrants, totals.version_rows(), totals.rows_to_fit())
    return {entry.name: fit.ratings[entry.id] for entry in plan.entries}
