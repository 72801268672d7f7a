"""What a run of games shows about a bot: a score with its interval, and the sequential A/B test.

A match is one observation, because its games may share their luck. See docs/ratings.md.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple, Self

from .game import Game
from .sides import Shape

ANCHOR_ELO = 1500.0
ELO_PER_LOG_ODDS = 400 / math.log(10)

Z_95 = 1.959964
"""How many standard errors a 95% interval reaches either way."""

EXHAUSTED_SHARE = 0.2
"""At this evidence share, a typical game has come five times, and more games would add little."""

DEFAULT_MAX_GAMES = 1000
MAX_GAP = 1200.0
"""Stands for an interval's open end, as after a clean sweep."""

_GAIN_SOUGHT = 50.0  # Elo, at the default number of games
_BETS = (0.1, 0.25, 0.45, 0.7, 0.9)
_DECISIVE_WEALTH = 40  # reached by luck once in 40 times, on each of two sides

_FEWEST_MATCHES = 20  # a few margins can hide a rare and heavy loss
_MATCHES_OF_DOUBT = 30  # the t-test looks for a lead of about 1 / √30 standard deviations
_MATCHES_ALL_LEVEL = 100


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNDECIDED = "undecided"


class Score(NamedTuple):
    """A share of opponents beaten, or a mean score, with its 95% interval."""

    score: float
    low: float
    high: float


def pairs_deals(rules: type[Game]) -> bool:
    """Whether all the games of a match have one deal."""
    return rules.perfect_information if rules.paired_deals is None else rules.paired_deals


class Repeats:
    """Counts games by their fingerprints. A repeat counts in a score, but is no new evidence.

    All copies of a game are one observation, weighted by their number. By Kish's effective sample
    size, n games are then worth n² / Σk², where k is the number of copies of each different game.
    """

    def __init__(self) -> None:
        self._copies: Counter[str] = Counter()
        self._games = self._squares = 0

    def add(self, fingerprints: Iterable[str]) -> None:
        for each in fingerprints:
            self._games += 1
            self._squares += 1 + 2 * self._copies[each]
            self._copies[each] += bool(each)

    @property
    def count(self) -> int:
        """How many games repeated an earlier one."""
        return sum(copies - 1 for copies in self._copies.values() if copies)

    @property
    def evidence_share(self) -> float:
        """What each game is worth: 1 with no repeats, and 1/k if every game came k times."""
        return self._games / self._squares if self._games else 1.0

    @property
    def exhausted(self) -> bool:
        return self.evidence_share <= EXHAUSTED_SHARE


def score_interval(totals: Counter[tuple[float, int]], evidence_share: float = 1.0) -> Score:
    """From how many matches had each sum and number of scores. A match may be incomplete.

    With no games the score is a half and the interval is 0 to 1. `evidence_share` is from
    `Repeats`. It widens the interval, and leaves the score as it is.
    """
    deals, games = totals.total(), sum(count * times for (_, count), times in totals.items())
    if not games:
        return Score(0.5, 0.0, 1.0)
    mean = math.fsum(points * times for (points, _), times in totals.items()) / games
    squares = math.fsum(
        (points - mean * count) ** 2 * times for (points, count), times in totals.items()
    )
    squares *= (deals / games) ** 2 * evidence_share
    observations = deals * evidence_share
    # Wilson's interval, scaled by how much the deals vary compared with coin flips. Two imagined
    # deals of independent games keep it honest after a few real ones, or a sweep.
    imagined = 0.5 * deals / games
    dispersion = (squares + imagined) / ((observations - 1) * mean * (1 - mean) + 0.5)
    pull = Z_95**2 * min(dispersion, 1) / observations
    centre = (mean + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return Score(mean, max(min(centre - margin, mean), 0.0), min(max(centre + margin, mean), 1.0))


def mean_interval(totals: Counter[tuple[float, int]], evidence_share: float = 1.0) -> Score:
    """Student's interval, from the same as `score_interval`. It needs at least one game."""
    deals, games = totals.total(), sum(count * times for (_, count), times in totals.items())
    mean = math.fsum(points * times for (points, _), times in totals.items()) / games
    if deals < 2:
        return Score(mean, -math.inf, math.inf)
    squares = math.fsum(
        (points - mean * count) ** 2 * times for (points, count), times in totals.items()
    )
    error = math.sqrt(squares * deals / (deals - 1) / evidence_share) / games
    margin = student_95(deals - 1) * error
    return Score(mean, mean - margin, mean + margin)


def student_95(freedom: float) -> float:
    """`Z_95` for a variance that was measured. This series is within 3% of Student's t."""
    return Z_95 + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3 + 3 / freedom**4


def shares(scores: Sequence[float | None], lower_is_better: bool) -> list[float]:
    """Relative scores on one deal: 1 for the best, and 0 for None, which is a failure.

    The share is the smaller size over the larger, so it serves for costs and for negative rewards
    alike. It is 0 where zero lies between a score and the best, or is one of the two.
    """
    best = (min if lower_is_better else max)((s for s in scores if s is not None), default=0)

    def share(own: float | None) -> float:
        if own is None or own * best <= 0:
            return float(own == best)
        return min(own / best, best / own)

    return list(map(share, scores))


def lead(values: Sequence[float], slot: int) -> float:
    """One slot's value, less the mean of the others'."""
    return math.fsum(values[slot] - other for other in values) / (len(values) - 1)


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


def in_figures(score: float, sign: str = "") -> str:
    """A score for people: whole from 1,000 up, and else with four digits."""
    return f"{score:{sign}z,.0f}" if abs(score) >= 1000 else f"{score:{sign}z,.4g}"


def _to_score(gap: float) -> float:
    return 1 / (1 + math.exp(-gap / ELO_PER_LOG_ODDS))


def _boundary(holds: Callable[[float], bool]) -> float:
    """The gap below which something holds, by bisection."""
    low, high = -MAX_GAP, MAX_GAP
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low
