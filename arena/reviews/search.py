"""The judge of any game of perfect information: a tree search, as the mover could have made it.

The search first looks for the best move. It then measures that move and the one that was played
with equal effort, as a first search says little about the moves that it dislikes.
"""

from collections import defaultdict
from math import log, sqrt
from statistics import fmean, pvariance
from typing import Any

from hegemon_kit import Decision
from hegemon_kit.game import Game
from hegemon_kit.rules import Json, score
from hegemon_kit.values import is_same

# Effort is counted in moves tried, and not in seconds, so that a review always repeats itself.
_STEPS = 5000
_FULL_EFFORT_MOVES = 30
"""Of one seat. Its later moves get less, which bounds the time for a long game."""
_STEPS_FOR_A_COPY = 8
_MIN_SIMULATIONS = 8
_PLAYOUT_MOVES = 150
_EXAMPLES = 8
_EXPLORING, _MEASURING = 0.7, 0.25
_STANDARD_ERRORS = 2

Path = tuple[Any, ...]


class SearchJudge:
    def __init__(self, players: int) -> None:
        self._judged = [0] * players

    def assess(self, decision: Decision, action: Any) -> Json:
        seat = decision.seat
        self._judged[seat] += 1
        steps = _STEPS * min(1, _FULL_EFFORT_MOVES / self._judged[seat])
        search = _Search(decision)
        search.run(steps, _EXPLORING)
        best = search.favourite()
        played = search.measure(action, steps / 2)
        better = played if is_same(best, action) else search.measure(best, steps / 2)
        ours, theirs = ([score(ranks, seat) for ranks in games] for games in (played, better))
        loss = fmean(theirs) - fmean(ours)
        error = sqrt(pvariance(ours) / len(ours) + pvariance(theirs) / len(theirs))
        return {
            "best": best,
            "loss": loss if loss > _STANDARD_ERRORS * error else 0,
            "habit": _habit(fmean(theirs), fmean(ours)),
            "chances": [
                fmean(_win(ranks, one) for ranks in played) for one in range(decision.players)
            ],
        }


class _Search:
    """Counts are kept by the actions that led to a choice, so chance needs no special care."""

    def __init__(self, decision: Decision) -> None:
        self._decision, self._random = decision, decision.random
        self._root = decision.sample()
        self._counts: defaultdict[Path, dict[str, list[float]]] = defaultdict(dict)
        self._first_moves = decision.legal or [
            self._root.example(decision.seat, self._random) for _ in range(_EXAMPLES)
        ]

    def run(self, steps: float, daring: float, *forced: Any) -> list[list[float]]:
        """The ranks at the end of each game that it tried."""
        games: list[list[float]] = []
        while steps > 0 or len(games) < _MIN_SIMULATIONS:
            ranks, length = self._simulate(daring, list(forced))
            games.append(ranks)
            steps -= length + _STEPS_FOR_A_COPY
        return games

    def measure(self, action: Any, steps: float) -> list[list[float]]:
        self.run(steps / 2, _EXPLORING, action)
        return self.run(steps / 2, _MEASURING, action)

    def favourite(self) -> Any:
        counts = self._counts[(self._decision.seat,)]
        return max(self._first_moves, key=lambda action: counts.get(repr(action), [0, 0]))

    def _simulate(self, daring: float, forced: list[Any]) -> tuple[list[float], int]:
        game = self._decision.sample()
        path: Path = ()
        made: list[tuple[int, list[float]]] = []
        while game.result is None and all(count[0] for _, count in made[-1:]):
            chosen = []
            for seat in game.to_move():  # no seat's choice depends on another's in the same round
                counts = self._counts[(*path, seat)]
                offered = self._offered(game) if made else self._first_moves
                action = forced.pop() if forced else self._choose(offered, counts, daring)
                made.append((seat, counts.setdefault(repr(action), [0, 0])))
                chosen.append(repr(action))
                game.apply(action)
            path = (*path, *chosen)
        length = len(made)
        while game.result is None and length < len(made) + _PLAYOUT_MOVES:
            game.apply(game.example(game.seat, self._random))
            length += 1
        ranks = _ranks(game)
        for seat, count in made:
            count[0] += 1
            count[1] += score(ranks, seat)
        return ranks, length

    def _offered(self, game: Game) -> Any:
        return game.legal_for(game.seat) or [game.example(game.seat, self._random)]

    def _choose(self, offered: Any, counts: dict[str, list[float]], daring: float) -> Any:
        tried = [(action, counts.get(repr(action))) for action in offered]
        if untried := [action for action, count in tried if not count]:
            return self._random.choice(untried)
        rated = [(action, *count) for action, count in tried if count]
        spread = log(sum(visits for _, visits, _ in rated))
        return max(rated, key=lambda one: one[2] / one[1] + daring * sqrt(spread / one[1]))[0]


def _ranks(game: Game) -> list[float]:
    """Or numbers in their order. A game that is cut short is judged by its scores so far."""
    if game.result is not None:
        return list(game.result.ranks)
    return [-points for points in game.current_scores() or [0] * game.players]


def _win(ranks: list[float], seat: int) -> float:
    return (ranks[seat] == min(ranks)) / ranks.count(min(ranks))


def _habit(before: float, after: float) -> str:
    if before > 0.99:
        return "Misses a sure win"
    if after < 0.05:
        return "Lets an opponent win"
    if before > 0.65:
        return "Gives away an advantage"
    return "Falls behind from an even position" if before > 0.35 else "Makes a bad position worse"
