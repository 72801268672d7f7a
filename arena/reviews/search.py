"""The judge of any game of perfect information: a tree search, as the mover could have made it.

The search first looks for the best move. It then measures that move and the one that was played
with equal effort, as a first search says little about the moves that it dislikes.
"""

from math import sqrt
from statistics import fmean, pvariance
from typing import Any

from hegemon_kit.decision import Decision
from hegemon_kit.rules import Json
from hegemon_kit.search import Budget, TreeSearch
from hegemon_kit.values import as_json, is_same

# Effort is counted in moves tried, and not in seconds, so that a review always repeats itself.
_STEPS = 5000
_FULL_EFFORT_MOVES = 30
"""Of one seat. Its later moves get less, which bounds the time for a long game."""
_LEAST_GAMES = 8
_EXPLORING, _MEASURING = 0.7, 0.25
_STANDARD_ERRORS = 2


class SearchJudge:
    """It gives no chances of winning: those of random games do not come true."""

    def __init__(self, players: int) -> None:
        self._judged = [0] * players

    def assess(self, decision: Decision, action: Any) -> Json:
        self._judged[decision.seat] += 1
        steps = _STEPS * min(1, _FULL_EFFORT_MOVES / self._judged[decision.seat])
        search = TreeSearch(decision)
        search.run(Budget(steps=steps, least_games=_LEAST_GAMES), _EXPLORING)
        best = as_json(search.favourite())
        if is_same(best, action):
            return {"best": best, "loss": 0}

        def measure(first: Any) -> list[float]:
            budget = Budget(steps=steps / 4, least_games=_LEAST_GAMES)
            search.run(budget, _EXPLORING, first)
            return search.run(budget, _MEASURING, first)

        ours, theirs = measure(action), measure(best)
        loss = fmean(theirs) - fmean(ours)
        error = sqrt(pvariance(ours) / len(ours) + pvariance(theirs) / len(theirs))
        is_for_a_win = search.ranked_by == "wins"
        return {
            "best": best,
            "loss": loss / search.stakes if loss > _STANDARD_ERRORS * error else 0,
            "habit": _habit(fmean(theirs), fmean(ours)) if is_for_a_win else "Gets a worse score",
        }


def _habit(before: float, after: float) -> str:
    if before > 0.99:
        return "Misses a sure win"
    if after < 0.05:
        return "Lets an opponent win"
    if before > 0.65:
        return "Gives away an advantage"
    return "Falls behind from an even position" if before > 0.35 else "Makes a bad position worse"
