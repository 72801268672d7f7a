"""Statistics of paired deals: a score with its interval, and the sequential A/B test.

A deal is one observation, because its games share their luck. Its score is the mean, over its
games, of the share of opponents beaten, a tie counting half.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

_Z_95 = 1.959964
_ELO_PER_LOG_ODDS = 400 / math.log(10)

GAIN_SOUGHT = 50.0
"""The gap in Elo that the test is quickest to find."""
FALSE_VERDICTS = 0.05
_MISSED_GAINS = 0.02


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNDECIDED = "undecided"


class Score(NamedTuple):
    """A share of opponents beaten, with its 95% interval."""

    score: float
    low: float
    high: float


def game_score(ranks: Sequence[int], seat: int) -> float:
    """The share of its opponents that a seat beat, a tie counting half."""
    beaten = sum((rank > ranks[seat]) + (rank == ranks[seat]) / 2 for rank in ranks) - 0.5
    return beaten / (len(ranks) - 1)


def score_interval(deals: Iterable[Sequence[float]]) -> Score:
    """One bot's mean score and its 95% interval, from its `game_score`s grouped by deal.

    A deal may be incomplete. With no games the score is a half and the interval is 0 to 1.
    """
    totals = [(sum(scores), len(scores)) for scores in deals if scores]
    games = sum(count for _, count in totals)
    if not games:
        return Score(0.5, 0.0, 1.0)
    mean = sum(points for points, _ in totals) / games
    squares = sum((points - mean * count) ** 2 for points, count in totals)
    return _wilson(mean, squares * (len(totals) / games) ** 2, len(totals), _Z_95)


@dataclass
class SequentialTest:
    """Is NEW better than OLD? Feed it deals, in the order they were dealt, until `finished`.

    At 3 and 4 players, NEW takes one slot and OLD all the others. Deals that arrive after the
    end are ignored, so the answer does not depend on how many were being played at once.
    """

    players: int = 2
    max_games: int = 1000
    deals: int = 0
    total: float = 0.0
    total_of_squares: float = 0.0

    def add(self, scores: Sequence[float]) -> None:
        """Count one whole deal: NEW's `game_score` in each rotation of the seats."""
        if len(scores) != self.players:
            raise ValueError(f"a deal has {self.players} games, not {len(scores)}")
        if not self.finished:
            score = sum(scores) / self.players
            self.deals += 1
            self.total += score
            self.total_of_squares += score * score

    @property
    def games(self) -> int:
        return self.deals * self.players

    @property
    def verdict(self) -> Verdict:
        if self._evidence() < math.log(2 / FALSE_VERDICTS):
            return Verdict.UNDECIDED
        return Verdict.BETTER if self._mean > 0.5 else Verdict.WORSE

    @property
    def finished(self) -> bool:
        """There is a verdict, or a gap of `GAIN_SOUGHT` is ruled out, or no further deal fits."""
        return (
            self.verdict is not Verdict.UNDECIDED
            or self._evidence() < math.log(_MISSED_GAINS)
            or self.games + self.players > self.max_games
        )

    @property
    def elo(self) -> float:
        """NEW's lead over OLD."""
        return self._to_elo(self._mean)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of `elo`."""
        _, low, high = _wilson(self._mean, self._squares, self.deals, _Z_95)
        return self._to_elo(low), self._to_elo(high)

    @property
    def _mean(self) -> float:
        return self.total / self.deals if self.deals else 0.5

    @property
    def _squares(self) -> float:
        return max(self.total_of_squares - self.deals * self._mean**2, 0.0)

    def _evidence(self) -> float:
        lead = abs(self._mean - 0.5)
        sought = 1 / (1 + 10 ** (-GAIN_SOUGHT / 400)) - 0.5
        squares = self._squares + 0.5
        return (
            self.deals
            / 2
            * math.log(
                (squares + self.deals * lead**2) / (squares + self.deals * (lead - sought) ** 2)
            )
        )

    def _to_elo(self, score: float) -> float:
        edge = 0.01 / (self.games + 1)
        score = min(max(score, edge), 1 - edge)
        return _ELO_PER_LOG_ODDS * math.log(score / (1 - score))


def _wilson(mean: float, squares: float, deals: int, z: float) -> Score:
    if not deals:
        return Score(mean, 0.0, 1.0)
    dispersion = (squares + 0.5) / ((deals - 1) * mean * (1 - mean) + 0.5)
    pull = z * z * min(dispersion, 1) / deals
    centre = (mean + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * mean * (1 - mean) + pull * pull / 4) / (1 + pull)
    return Score(mean, max(min(centre - margin, mean), 0.0), min(max(centre + margin, mean), 1.0))
