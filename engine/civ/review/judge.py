"""CIV's judge for reviews. A move costs what the master's best plan loses by it.

Like the master, and unlike the rules, it is built on the kit.
"""

from copy import copy
from functools import cache
from itertools import count
from math import exp, inf, log

from engine.civ.bots.master.master_bot import judge
from engine.civ.bots.master.master_bot.lines import Line
from engine.civ.bots.master.master_bot.network import trained_network
from engine.civ.bots.master.master_bot.planner import GAMBLES, Effort, Planner, plan_of
from hegemon_kit import Civ, Decision, actions, cards
from hegemon_kit.rules import Json

from .reasons import opponent, reason

# Work is counted in positions judged, and not in seconds, so that a review always repeats itself.
# The more of its share a seat has used, the cheaper its plans are.
_POSITIONS_IN_A_GAME = 70_000
_EFFORTS = (
    (0.25, Effort(width=4, slack=0.03, deals=12, doubt=0.15)),
    (0.5, Effort(width=2, slack=0.01, deals=8, doubt=0.1)),
    (inf, Effort(width=1, slack=0, deals=3, doubt=0.03)),
)
WEIGHTS = {2: (0.8, 0.1), 3: (0.9, 1.0), 4: (1.2, 1.4)}
"""How far the mover's opinion counts in the chances, and the others' older ones.

`python -m benchmarks.reviews --fit` finds them.
"""
_SURE = 0.998
_WRONG_STEPS = {
    "play": "Plays {} when another card is better",
    "discard": "Discards the wrong card",
    "give": "Gives back the wrong card",
    "scrap": "Scraps the wrong card",
    "recall": "Recalls the wrong card",
    "take": "Takes the wrong card from the discard pile",
}


class Judge:
    def __init__(self, players: int) -> None:
        self.opinions = [0.5] * players
        """Each seat's expected score, by what it knew at its latest move."""
        self._meters = [_Meter(players) for _ in range(players)]
        self._turn: _Turn | None = None

    def assess(self, decision: Decision, action: str) -> Json | None:
        if action not in actions.ACTIONS:  # the master knows nothing of the draft
            return None
        seat = decision.seat
        if self._turn is None or self._turn.game.seat != seat:
            if self._meters[seat].used > 1:  # only in a game of very many effects
                return None
            self._turn = _Turn(decision, self._meters[seat])
        turn, best = self._turn, self._turn.best
        self.opinions[seat] = value = turn.follow(action)
        instead = turn.best
        if _ends_what_is_known(action) or turn.game.result:
            self._turn, instead = None, Line(value, (action,), turn.game)
        plan = plan_of(best)[: len(best.actions) if best.game.result else None]
        return {
            "best": plan[0],
            "loss": best.value - value,
            "advice": ", then ".join(_in_words(step, best.game.players, seat) for step in plan),
            "reason": reason(seat, best, instead),
            "habit": "Misses a sure win" if best.value >= 1 else _habit(action, plan[0]),
            "chances": chances(self.opinions, seat, WEIGHTS[decision.players]),
        }


def chances(opinions: list[float], mover: int, weights: tuple[float, float]) -> list[float]:
    strengths = []
    for seat, opinion in enumerate(opinions):
        opinion = min(_SURE, max(1 - _SURE, opinion))
        strengths.append(exp(weights[seat != mover] * log(opinion / (1 - opinion))))
    return [strength / sum(strengths) for strength in strengths]


class _Meter(dict[tuple[int, ...], int]):
    """Stands in for a table that the network reads once for each position, and counts."""

    def __init__(self, players: int) -> None:
        self.used, self._step = 0.0, players / _POSITIONS_IN_A_GAME
        self.network = copy(trained_network(players))
        self._table = self.network.discard
        self.network.discard = self  # type: ignore[assignment]

    def __missing__(self, key: tuple[int, ...]) -> int:
        self.used += self._step
        return self._table[key]


class _Turn:
    """A seat's moves until it sees a new card. All of them are judged on the same guessed deals."""

    def __init__(self, decision: Decision, meter: _Meter) -> None:
        self.game: Civ = decision.sample()
        self._hand_sizes = [sum(hand) for hand in self.game.hands]
        if self.game.give_to is not None:
            self._hand_sizes[self.game.give_to] += len(self.game.pending)
        self.game.hands = decision.known
        self._network, self._meter = meter.network, meter
        self._deal = cache(lambda number: decision.sample())
        self.best = self._planner().best()

    def follow(self, action: str) -> float:
        """The expected score after this action, if the rest of the turn is played well."""
        is_planned = action == plan_of(self.best)[0]
        if is_planned and _ends_what_is_known(action):
            return self.best.value
        opinion = judge.Judge(self._network, self.game, self._hand_sizes)
        if action == "end":
            return opinion.value(self.game)
        if _ends_what_is_known(action):
            return self._planner()._average(self.game, action, to_beat=-inf)
        self.game = self.game.copy()
        self.game.apply(action)
        if self.game.result is not None:
            return opinion.value(self.game)
        rest = Line(self.best.value, self.best.actions[1:], self.best.game)
        self.best = rest if is_planned else self._planner().best()
        return self.best.value

    def _planner(self) -> Planner:
        effort = next(effort for share, effort in _EFFORTS if self._meter.used < share)
        deals = map(self._deal, count())
        known = self.game, self._hand_sizes
        return Planner(self._network, effort, *known, lambda: next(deals), lambda: False)


def _ends_what_is_known(action: str) -> bool:
    return action == "end" or actions.ACTIONS[action].verb in GAMBLES


def _name(action: str) -> str:
    verb, _, _, effect = actions.ACTIONS[action]
    name = (effect.name if effect else verb).replace("_", " ").title()
    return f"a copy of {name}" if verb == "inspiration" else name


def _in_words(action: str, players: int, seat: int) -> str:
    verb, domain, target, _ = actions.ACTIONS[action]
    title = cards.NAMES[domain].title()
    if verb in actions.STEPS or verb == "attack":
        return f"{verb} {title}"
    if target >= 0:
        whose = f"'s {title}" if domain >= 0 else ""
        return f"use {_name(action)} on {opponent(players, seat, target)}{whose}"
    return {"end": "end the turn", "pass": "pass"}.get(verb, f"use {_name(action)}")


def _habit(action: str, best: str) -> str:
    verb, domain, *_ = actions.ACTIONS[action]
    if verb in _WRONG_STEPS:
        return _WRONG_STEPS[verb].format(cards.NAMES[domain].title())
    if verb == "end":
        return f"Ends its turn when {_name(best)} would help"
    if _name(action) == _name(best):
        return f"Aims {_name(action)} at the wrong target"
    return f"Uses {_name(action)} when something else is better"
