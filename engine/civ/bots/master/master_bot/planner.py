"""Plans a turn: the best sure line, unless a gamble does better over sampled deals."""

from collections.abc import Callable, Iterator
from math import sqrt
from typing import NamedTuple

from hegemon_kit import Civ, actions

from .judge import Judge
from .lines import Line, by_value, extend, permanent_effects, shed, sure_effects
from .network import Network

GAMBLES = {"discovery": "play science", "inquisition": "play religion"}
"""The effects that show new cards, each with the play that can pay for it."""


class Effort(NamedTuple):
    width: int
    slack: float
    deals: int
    """The most deals on which a gamble is tried."""
    doubt: float
    """How far one deal may mislead. A gamble is dropped once it is further behind than that."""


class Planner:
    """One decision's search. `game` has only the known cards in the opponents' hands."""

    def __init__(
        self,
        network: Network,
        effort: Effort,
        game: Civ,
        hand_sizes: list[int],
        sample: Callable[[], Civ],
        out_of_time: Callable[[], bool],
    ) -> None:
        self._network, self._effort, self._hand_sizes = network, effort, hand_sizes
        self._sample, self._out_of_time = sample, out_of_time
        self._deals: list[Civ] = []
        judge = Judge(network, game, hand_sizes)
        self._starts = shed(judge, game, exact=4)
        self.best_sure_line = extend(
            judge, self._starts, sure_effects, effort.width, effort.slack, out_of_time
        )

    def best(self) -> Line:
        """The best sure line, or a better line whose last action is a gamble."""
        best = self.best_sure_line
        for start, gamble in self._gambles():
            value = self._average(start.game, gamble, to_beat=best.value)
            if value > best.value:
                best = Line(value, (*start.actions, gamble), start.game)
        return best

    def _gambles(self) -> Iterator[tuple[Line, str]]:
        """Gambles after the best line, before its effects, or after a play made to pay for one."""
        best = self.best_sure_line
        if best.value >= 1:
            return
        for start in [best, *(line for line in self._starts if line is not best)]:
            on_best_line = start.actions == best.actions[: len(start.actions)]
            for name in start.game.legal():
                verb = actions.ACTIONS[name].verb
                if verb in GAMBLES and (on_best_line or start.actions == (GAMBLES[verb],)):
                    yield start, name

    def _average(self, game: Civ, gamble: str, to_beat: float) -> float:
        total = 0.0
        for tried in range(1, self._effort.deals + 1):
            if self._out_of_time():
                return 0
            if len(self._deals) < tried:
                self._deals.append(self._sample())
            total += self._outcome(game, gamble, self._deals[tried - 1])
            if total / tried + self._effort.doubt / sqrt(tried) < to_beat:
                break
        return total / tried

    def _outcome(self, game: Civ, gamble: str, deal: Civ) -> float:
        game = game.copy()
        game.deck = deal.deck
        if (target := actions.ACTIONS[gamble].target) >= 0:
            game.hands[target] = deal.hands[target].copy()
        game.apply(gamble)
        judge = Judge(self._network, game, self._hand_sizes)
        kept = max(shed(judge, game, exact=2), key=by_value)
        return extend(judge, [kept], permanent_effects, 1, 0, self._out_of_time).value


def plan_of(line: Line) -> list[str]:
    """The line's actions, up to the end of the turn or to the moment when new cards show."""
    gambles = line.actions and actions.ACTIONS[line.actions[-1]].verb in GAMBLES
    return list(line.actions) if gambles else [*line.actions, "end"]
