"""What a run of games shows about a bot: a score with its interval.

A match is one observation, because its games may share their luck. See docs/ratings.md.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .game import Game

ANCHOR_ELO = 1500.0
ELO_PER_LOG_ODDS = 400 / math.log(10)

Z_95 = 1.959964
"""How many standard errors a 95% interval reaches either way."""

EXHAUSTED_SHARE = 0.2
"""At this evidence share, a typical game has come five times, and more games would add little."""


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


def in_figures(score: float, sign: str = "") -> str:
    """A score for people: whole from 1,000 up, and else with four digits."""
    return f"{score:{sign}z,.0f}" if abs(score) >= 1000 else f"{score:{sign}z,.4g}"
