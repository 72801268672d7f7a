"""The A/B test, which plays until it can tell whether NEW is better than OLD."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import Self

from .sides import Shape
from .statistics import ELO_PER_LOG_ODDS, Repeats, in_figures

DEFAULT_MAX_GAMES = 1000
MAX_GAP = 1200.0
"""Stands for an interval's open end, as after a clean sweep."""

_GAIN_SOUGHT = 50.0  # Elo, at the default number of games
_BETS = (0.1, 0.25, 0.45, 0.7, 0.9)
_DECISIVE_WEALTH = 40  # reached by luck once in 40 times, on each of two sides

_FEWEST_MATCHES = 20  # a few margins can hide a rare and heavy loss
_MATCHES_OF_DOUBT = 30  # the t-test looks for a lead of about 1 / √30 standard deviations
_MATCHES_ALL_LEVEL = 100
_LOSS_IN_DEVIATIONS = 0.25  # about as easy to rule out as `_GAIN_SOUGHT`


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNDECIDED = "undecided"


class _Test(ABC):
    def __init__(self, games_a_match: int = 2, max_games: int = DEFAULT_MAX_GAMES) -> None:
        self.games_a_match = games_a_match
        self.max_games = max_games
        self.games = 0
        self.verdict = Verdict.UNDECIDED
        self.finished = max_games < games_a_match
        self.repeats = Repeats()

    def run(self, matches: Iterable[tuple[Sequence[float], Sequence[str]]]) -> Self:
        """Take whole matches, in the order dealt, and not one more than the answer needs.

        Each has NEW's figure and the fingerprint of every game.
        """
        waiting = iter(matches)
        while not self.finished and (match := next(waiting, None)):
            figures, fingerprints = match
            self.games += self.games_a_match
            self.repeats.add(fingerprints)
            self.verdict = self._add(math.fsum(figures) / len(figures))
            self.finished = (
                self.verdict is not Verdict.UNDECIDED
                or self.repeats.exhausted
                or self.games + self.games_a_match > self.max_games
                or self._is_surely_level()
            )
        return self

    @abstractmethod
    def _add(self, figure: float) -> Verdict: ...

    @abstractmethod
    def _is_surely_level(self) -> bool: ...

    @property
    @abstractmethod
    def largest_loss(self) -> float:
        """The most that NEW may be behind and count as no worse, in the units of its interval."""

    @property
    @abstractmethod
    def is_no_worse(self) -> bool:
        """Whether that is shown. Too few games show nothing."""


class ScoreTest(_Test):
    """Is NEW better than OLD, by score? A game's figure is NEW's `lead`.

    Margins have no bound to bet against, so this is the sequential t-test: the odds of the leads
    so far, if their mean is drawn from a normal prior, against a mean of zero. Those odds are a
    fair game whatever the spread, so they too may be looked at after every deal.
    """

    elo = None

    def __init__(self, games_a_match: int, max_games: int, lower_is_better: bool) -> None:
        super().__init__(games_a_match, max_games)
        self.lower_is_better = lower_is_better
        self.lead = 0.0
        """NEW's mean less OLD's. Where lower is better, a better bot's is negative."""
        self._matches, self._squares = 0, 0.0

    def _add(self, figure: float) -> Verdict:
        self._matches += 1
        surprise = figure - self.lead
        self.lead += surprise / self._matches
        self._squares += surprise * (figure - self.lead)
        low, high = self.interval or (0, 0)
        if low <= 0 <= high:
            return Verdict.UNDECIDED
        return Verdict.BETTER if (low > 0) != self.lower_is_better else Verdict.WORSE

    def _is_surely_level(self) -> bool:
        return self._matches >= _MATCHES_ALL_LEVEL and not self._squares

    @property
    def largest_loss(self) -> float:
        return _LOSS_IN_DEVIATIONS * math.sqrt(self._squares / max(self._matches, 1))

    @property
    def is_no_worse(self) -> bool:
        if self.verdict is not Verdict.UNDECIDED or not self.interval:
            return self.verdict is Verdict.BETTER
        loss = self.interval[1] if self.lower_is_better else -self.interval[0]
        return loss < self.largest_loss or self._is_surely_level()

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval of `lead`, once there is one. It leaves out 0 with a verdict."""
        worth = self._matches * self.repeats.evidence_share
        if worth < _FEWEST_MATCHES:
            return None
        weight = 1 + worth / _MATCHES_OF_DOUBT
        ratio = (_DECISIVE_WEALTH / 2 * math.sqrt(weight)) ** (2 / worth)
        margin = math.sqrt(self._squares / self._matches * weight * (ratio - 1) / (weight - ratio))
        return self.lead - margin, self.lead + margin

    @property
    def interval_in_words(self) -> str:
        if self.interval is None:
            return "open at both ends"
        return " to ".join(in_figures(end, "+") for end in self.interval)


class SequentialTest(_Test):
    """Is NEW better than OLD? NEW takes one slot of each match, and OLD all the others.

    It tests by betting. A gambler stakes a fixed part of her wealth, deal after deal, on NEW
    scoring above some figure. If that figure is the true mean the game is fair, and by Ville's
    inequality she multiplies her wealth by 40 at most once in 40 runs, however long she plays and
    however the scores are distributed. The interval is the figures that neither she nor her
    opposite has beaten, so it may be looked at after every deal.

    Repeated games shrink her wealth: it is raised to the power of their evidence share. That
    can only make a verdict rarer, so the bound still holds.
    """

    def __init__(self, games_a_match: int = 2, max_games: int = DEFAULT_MAX_GAMES) -> None:
        super().__init__(games_a_match, max_games)
        self.gain_sought = _GAIN_SOUGHT * math.sqrt(
            DEFAULT_MAX_GAMES / max(max_games, DEFAULT_MAX_GAMES)
        )
        """It gives up once the gap is surely below this many Elo. More games make it finer."""
        self._deals: Counter[float] = Counter()

    def _add(self, figure: float) -> Verdict:
        self._deals[figure] += 1
        if self._surely_above(0.5):
            return Verdict.BETTER
        return Verdict.WORSE if self._surely_below(0.5) else Verdict.UNDECIDED

    def _is_surely_level(self) -> bool:
        sought = _to_score(self.gain_sought)
        return self._surely_below(sought) and self._surely_above(1 - sought)

    @property
    def largest_loss(self) -> float:
        return self.gain_sought

    @property
    def is_no_worse(self) -> bool:
        return self.verdict is not Verdict.WORSE and self.interval[0] > -self.largest_loss

    @property
    def score(self) -> float:
        """NEW's mean score."""
        total = math.fsum(score * count for score, count in self._deals.items())
        return total / self._deals.total() if self.games else 0.5

    @property
    def elo(self) -> float:
        """NEW's lead over OLD. A clean sweep is taken to have dropped half a game."""
        edge = 0.5 / (self.games * self.repeats.evidence_share * (self.games_a_match - 1) + 1)
        score = min(max(self.score, edge), 1 - edge)
        return ELO_PER_LOG_ODDS * math.log(score / (1 - score))

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of `elo`. It leaves out 0 exactly when there is a verdict."""
        return (
            _boundary(lambda gap: self._surely_above(_to_score(gap))),
            -_boundary(lambda gap: self._surely_below(_to_score(-gap))),
        )

    @property
    def interval_in_words(self) -> str:
        low, high = map(round, self.interval)
        if high == MAX_GAP:
            return "open at both ends" if low == -MAX_GAP else f"{low:+} or more"
        return f"{high:+} or less" if low == -MAX_GAP else f"{low:+} to {high:+}"

    def _surely_above(self, figure: float) -> bool:
        return self._beats_the_odds([(score / figure, n) for score, n in self._deals.items()])

    def _surely_below(self, figure: float) -> bool:
        returns = [((1 - score) / (1 - figure), n) for score, n in self._deals.items()]
        return self._beats_the_odds(returns)

    def _beats_the_odds(self, returns: Sequence[tuple[float, int]]) -> bool:
        """`returns` has what each kind of deal paid on a stake of 1, and how often it came."""
        log_wealths = (
            sum(count * math.log1p(bet * (paid - 1)) for paid, count in returns) for bet in _BETS
        )
        share = self.repeats.evidence_share
        wealth = sum(math.exp(min(each * share, 100)) for each in log_wealths) / len(_BETS)
        return wealth >= _DECISIVE_WEALTH


def new_test(shape: Shape, max_games: int = DEFAULT_MAX_GAMES) -> SequentialTest | ScoreTest:
    """With one side, a match is two games: NEW's and OLD's on one deal."""
    games = max(len(shape.sides), 2)
    if shape.ranked_by == "wins":
        return SequentialTest(games, max_games)
    return ScoreTest(games, max_games, shape.lower_is_better and shape.ranked_by == "score")


def _to_score(gap: float) -> float:
    return 1 / (1 + math.exp(-gap / ELO_PER_LOG_ODDS))


def _boundary(holds: Callable[[float], bool]) -> float:
    """The gap below which something holds, by bisection."""
    low, high = -MAX_GAP, MAX_GAP
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low
