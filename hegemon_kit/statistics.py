"""What a run of games shows about a bot: a score with its interval, and the sequential A/B test.

A match is one observation, because its games may share their luck. See docs/ratings.md.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple, Self

from .game import Game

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


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNDECIDED = "undecided"


class Score(NamedTuple):
    """A share of opponents beaten, with its 95% interval."""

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


class SequentialTest:
    """Is NEW better than OLD? NEW takes one slot of each match, and OLD all the others.

    It tests by betting. A gambler stakes a fixed part of her wealth, deal after deal, on NEW
    scoring above some figure. If that figure is the true mean the game is fair, and by Ville's
    inequality she multiplies her wealth by 40 at most once in 40 runs, however long she plays and
    however the scores are distributed. The interval is the figures that neither she nor her
    opposite has beaten, so it may be looked at after every deal.

    Repeated games shrink her wealth: it is raised to the power of their evidence share. That
    can only make a verdict rarer, so the bound still holds.
    """

    def __init__(self, players: int = 2, max_games: int = DEFAULT_MAX_GAMES) -> None:
        self.players = players
        self.max_games = max_games
        self.gain_sought = _GAIN_SOUGHT * math.sqrt(
            DEFAULT_MAX_GAMES / max(max_games, DEFAULT_MAX_GAMES)
        )
        """It gives up once the gap is surely below this many Elo. More games make it finer."""
        self.games = 0
        self.verdict = Verdict.UNDECIDED
        self.finished = max_games < players
        self.repeats = Repeats()
        self._deals: Counter[float] = Counter()

    def run(self, matches: Iterable[tuple[Sequence[float], Sequence[str]]]) -> Self:
        """Take whole matches, in the order dealt, and not one more than the answer needs.

        Each has NEW's score and the fingerprint of every game.
        """
        waiting = iter(matches)
        while not self.finished and (match := next(waiting, None)):
            self._add(*match)
        return self

    def _add(self, scores: Sequence[float], fingerprints: Sequence[str]) -> None:
        self._deals[math.fsum(scores) / self.players] += 1
        self.games += self.players
        self.repeats.add(fingerprints)
        if self._surely_above(0.5):
            self.verdict = Verdict.BETTER
        elif self._surely_below(0.5):
            self.verdict = Verdict.WORSE
        sought = _to_score(self.gain_sought)
        self.finished = (
            self.verdict is not Verdict.UNDECIDED
            or self.repeats.exhausted
            or self.games + self.players > self.max_games
            or (self._surely_below(sought) and self._surely_above(1 - sought))
        )

    @property
    def score(self) -> float:
        """NEW's mean score."""
        total = math.fsum(score * count for score, count in self._deals.items())
        return total / self._deals.total() if self.games else 0.5

    @property
    def elo(self) -> float:
        """NEW's lead over OLD. A clean sweep is taken to have dropped half a game."""
        edge = 0.5 / (self.games * self.repeats.evidence_share * (self.players - 1) + 1)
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


def _to_score(gap: float) -> float:
    return 1 / (1 + math.exp(-gap / ELO_PER_LOG_ODDS))


def _boundary(holds: Callable[[float], bool]) -> float:
    """The gap below which something holds, by bisection."""
    low, high = -MAX_GAP, MAX_GAP
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low
