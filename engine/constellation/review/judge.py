"""Constellation's judge for reviews. A star costs what house:astronomer's best line loses by it."""

from typing import Any

from hegemon_kit import Decision
from hegemon_kit.rules import Json

from ..bots.astronomer import search


class Judge:
    def __init__(self, players: int) -> None:
        self._plan: list[int] = []
        self._whole = 0
        """The points of its first plan. A loss is a share of these."""

    def assess(self, decision: Decision, star: int) -> Json:
        game, made = decision.sample(), len(decision.view["line"])
        if not self._plan:
            self._plan = search(game)
            self._whole = _score(game, self._plan)
        best = self._plan
        if star != best[made]:
            game.apply(star)
            self._plan = search(game)
        better, left = _score(game, best), _score(game, self._plan)
        return {
            "best": best[made],
            "loss": (better - left) / self._whole,
            "reason": f"The line can then reach {left} points, not {better}.",
            "habit": _habit(game, made, star, best[made]),
        }


def _score(game: Any, line: list[int]) -> int:
    return sum(game.points(line[: place + 1]) for place in range(len(line)))


def _habit(game: Any, made: int, star: int, best: int) -> str:
    if not made:
        return "Starts at the wrong star"
    if game.result:
        return "Ends the line too soon"
    last, chosen, better = (game.stars[one].color for one in (game.line[made - 1], star, best))
    return "Breaks a run of one colour" if better == last != chosen else "Takes a worse way"
