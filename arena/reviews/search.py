"""The judge of any game of perfect information: a tree search, as the mover could have made it.

The search first looks for the best move. It then measures that move and the one that was played
with equal effort, as a first search says little about the moves that it dislikes.
"""

from math import sqrt
from statistics import fmean, pvariance
from typing import Any

from hegemon_kit.decision import Decision
from hegemon_kit.game import Game, value
from hegemon_kit.rules import Json
from hegemon_kit.search import Budget, TreeSearch
from hegemon_kit.values import as_json, is_same

# Effort is counted in moves tried, and not in seconds, so that a review always repeats itself.
_STEPS = 5000
_FULL_EFFORT_MOVES = 30
"""Of one seat. Its later moves get less, which bounds the time for a long game."""
_LEAST_GAMES, _GAMES_FOR_AN_ACTION = 8, 2
_EXPLORING, _MEASURING = 0.7, 0.25
_STANDARD_ERRORS = 2
_EVEN = 0.5


class SearchJudge:
    """It gives no chances of winning: those of random games do not come true."""

    def __init__(self, players: int) -> None:
        self._judged = [0] * players

    def assess(self, decision: Decision, action: Any) -> Json:
        self._judged[decision.seat] += 1
        steps = _STEPS * min(1, _FULL_EFFORT_MOVES / self._judged[decision.seat])
        search = TreeSearch(decision)
        share = _STEPS / _GAMES_FOR_AN_ACTION / len(decision.legal or [action])
        if len(search.run(Budget(games=2, steps=share), _EXPLORING)) < 2:
            # So few random games would be only noise.
            return _slip(decision, action)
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
            "reason": _reason(decision, action, best),
            "loss": loss / search.stakes if loss > _STANDARD_ERRORS * error else 0,
            "habit": habit(fmean(theirs), fmean(ours)) if is_for_a_win else "Gets a worse score",
        }


def _wins(game: Game, seat: int) -> bool:
    """And luck had no part in it."""
    is_for_a_win = game.contest_shape.ranked_by == "wins" and not game.has_used_chance()
    return is_for_a_win and game.result is not None and value(game, seat) == 1


def _winning_action(game: Game, seat: int) -> Any:
    actions = game.legal() if list(game.to_move()) == [seat] else None
    return next((one for one in actions or () if _wins(_after(game, one), seat)), None)


def _after(game: Game, action: Any) -> Game:
    (after := game.copy()).apply(action)
    return after


def _lets_win(decision: Decision, action: Any) -> bool:
    if len(decision.sides) != 2 or len((game := decision.sample()).to_move()) > 1:
        return False
    after = _after(game, action)
    is_theirs = not after.result and not any(
        {after.seat, decision.seat} <= set(side) for side in decision.sides
    )
    return is_theirs and _winning_action(after, after.seat) is not None


def _reason(decision: Decision, action: Any, best: Any) -> str:
    if _wins(_after(decision.sample(), best), decision.seat):
        return "The better move wins at once."
    return "The opponent can then win at once." if _lets_win(decision, action) else ""


def _slip(decision: Decision, action: Any) -> Json:
    """A win in one move that was missed or allowed. Any other position is taken to be even."""

    def worth(move: Any) -> float:
        if (after := _after(decision.sample(), move)).result:
            return value(after, decision.seat)
        return 0 if _lets_win(decision, move) else _EVEN

    game = decision.sample()
    if game.has_used_chance() or game.contest_shape.ranked_by != "wins":
        return {"best": action, "loss": 0}
    played, best = worth(action), _winning_action(game, decision.seat)
    if best is None:
        others = decision.legal or () if played < _EVEN else ()
        best = next((other for other in others if worth(other) >= _EVEN), action)
    better = played if best is action else worth(best)
    if better <= played:
        return {"best": action, "loss": 0}
    reason = _reason(decision, action, best)
    return {"best": best, "loss": better - played, "reason": reason, "habit": habit(better, played)}


def habit(before: float, after: float) -> str:
    if before > 0.99:
        return "Misses a sure win"
    if after < 0.05:
        return "Lets an opponent win"
    if before > 0.65:
        return "Gives away an advantage"
    return "Falls behind from an even position" if before > 0.35 else "Makes a bad position worse"
