"""Ratings for a solo or cooperative game: what each would score on an average case.

A score is taken to be the version's strength plus the case's ease, fitted by least squares. So a
case's luck cancels among those who played it. If all play all cases, ratings are plain means.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from arena.results import Scoring
from hegemon_kit.sides import Shape
from hegemon_kit.statistics import Z_95, shares, student_95

from .bradley_terry import DENSE_NODES, Floats, Integers
from .records import Entrant
from .table import Ratings

# Each case is thought average by this many games. That ties together those who share no case.
_GAMES_OF_AN_AVERAGE_CASE = 0.001
_CASES_AT_ONCE = 256
_RESCALINGS = 12


class CaseFit(Ratings):
    """From `VersionRow`s and `CaseRow`s.

    Leave out the rows of a disqualified entry, so that it is nobody's best. Retired versions still
    link the others, but past `DENSE_NODES` versions the oldest of them are only rated.
    """

    def __init__(
        self,
        entrants: Iterable[Entrant],
        version_rows: Iterable[Sequence[int]],
        case_rows: Iterable[Sequence[Any]],
        shape: Shape,
    ) -> None:
        is_relative = shape.ranked_by == "relative"
        super().__init__(entrants, version_rows, shape.lower_is_better and not is_relative)
        if not self.entrants:
            return
        versions, numbers, points = self._sorted(case_rows)
        self._versions, self._cases = versions, np.unique(numbers, return_inverse=True)[1]
        scoring = Scoring(shape)
        if len(played := points[~np.isnan(points)]):
            scoring.widen([played.min(), played.max()])
        values = np.where(np.isnan(points), scoring.failed, points)
        self._played = np.bincount(versions, minlength=len(self.entrants))
        means = self._means(values)

        self._link()
        if is_relative:
            values = self._as_shares(points, shape.lower_is_better)
        ratings, residuals = self._solve(values)
        self._publish_scores(ratings, *self._variances(residuals), means)

    def _gap_variance(self, first: int, second: int) -> float:
        matrix, one, other = self._covariance, self._row[first], self._row[second]
        shared = matrix[one, one] + matrix[other, other] - 2 * matrix[one, other]
        return max(float(shared + self._own[first] + self._own[second]), 0.0)

    def _sorted(self, case_rows: Iterable[Sequence[Any]]) -> tuple[Integers, Integers, Floats]:
        """Nodes, cases and points, with NaN for a failure. Each version counts once in a case."""
        rows = list(case_rows)
        versions, cases = (np.array([row[at] for row in rows], np.int64) for at in (0, 1))
        nodes, points = self._nodes(versions), np.array([row[2] for row in rows], float)
        kept = np.flatnonzero(nodes >= 0)
        kept = kept[np.unique(cases[kept] * len(self._node) + nodes[kept], return_index=True)[1]]
        return nodes[kept], cases[kept], points[kept]

    def _link(self) -> None:
        """The normal equations of the strengths, with each case's ease eliminated."""
        active = np.array([entrant.active for entrant in self.entrants])
        newest = np.flatnonzero(self._played)[-DENSE_NODES:]
        linked = np.union1d(np.flatnonzero(active & (self._played > 0)), newest)
        self._row = np.full(len(active), len(linked))  # the others share a last, empty row
        self._row[linked] = np.arange(len(linked))
        self._links = (self._row[self._versions] < len(linked)).astype(float)
        self._crowd = np.bincount(self._cases, self._links) + _GAMES_OF_AN_AVERAGE_CASE
        self._met = self._products(self._links / np.sqrt(self._crowd[self._cases]))
        self._inverse = np.linalg.inv(np.diag([*self._played[linked], 1]) - self._met)

    def _solve(self, values: Floats) -> tuple[Floats, Floats]:
        """The ratings, and each game's residual."""
        rows = self._row[self._versions]
        centred = self._links * (values - self._ease(values))
        strengths = self._inverse @ np.bincount(rows, centred, len(self._inverse))
        levelled = values - self._ease(values - strengths[rows])
        ratings = self._means(levelled)
        return ratings, levelled - ratings[self._versions]

    def _as_shares(self, points: Floats, lower_is_better: bool) -> Floats:
        """A case that the best version never played is scaled down by the best one that did."""
        listed = [None if own != own else own for own in points.tolist()]
        cases = (listed[start:end] for start, end in self._spans(1))
        values = plain = np.array([own for case in cases for own in shares(case, lower_is_better)])
        for _ in range(_RESCALINGS):
            ratings = self._solve(values)[0].clip(min=1e-9)
            best_there = np.zeros(len(self._crowd))
            np.maximum.at(best_there, self._cases, ratings[self._versions])
            values = plain * (best_there / ratings.max())[self._cases]
        return values

    def _variances(self, residuals: Floats) -> tuple[Floats, Floats]:
        """Of each rating, and of its gap to its rivals: a sandwich, by cases."""
        played = self._played.clip(min=2)
        widened = (
            residuals
            * (student_95(played - 1) / Z_95 * np.sqrt(played / (played - 1)))[self._versions]
        )
        # Residuals must still add up to what they did in each case, or the level drowns in them.
        widened = self._links * (widened - self._ease(widened - residuals))
        self._covariance = self._inverse @ self._products(widened) @ self._inverse
        # A version's first cases fit too well, and one that links nothing has its own error alone.
        noise = residuals @ residuals / max(len(residuals), 1)
        is_linked = self._row < len(self._inverse) - 1
        self._own = noise / self._played.clip(min=1) ** np.where(is_linked, 2, 1)

        rivals = self._met - np.diag(self._met.diagonal())
        gaps = np.eye(len(rivals)) - rivals / rivals.sum(axis=1, keepdims=True).clip(min=1e-9)
        local = (gaps @ self._covariance * gaps).sum(axis=1)
        return self._covariance.diagonal()[self._row] + self._own, local[self._row] + self._own

    def _means(self, values: Floats) -> Floats:
        sums = np.bincount(self._versions, values, len(self._played))
        means: Floats = sums / self._played.clip(min=1)
        return means

    def _ease(self, values: Floats) -> Floats:
        """For each game, the mean of the values in its case."""
        by_case: Floats = np.bincount(self._cases, self._links * values) / self._crowd
        return by_case[self._cases]

    def _products(self, values: Floats) -> Floats:
        """For each two versions, the sum over their common cases of the product of their values."""
        size = int(self._row[self._versions][self._links > 0].max(initial=-1)) + 2
        total = np.zeros((size, size))
        for start, end in self._spans(_CASES_AT_ONCE):
            present, at = np.unique(self._row[self._versions[start:end]], return_inverse=True)
            block = np.zeros((len(present), _CASES_AT_ONCE))
            block[at, self._cases[start:end] % _CASES_AT_ONCE] = values[start:end]
            total[np.ix_(present, present)] += block @ block.T
        return total

    def _spans(self, cases: int) -> Iterator[tuple[int, int]]:
        starts = np.searchsorted(self._cases, np.arange(0, len(self._crowd), cases))
        return pairwise([*starts.tolist(), len(self._cases)])


class Loss(NamedTuple):
    case: int
    own: float | None
    """None if it failed."""
    other: float


def greatest_losses(
    own: Mapping[int, float | None], other: Mapping[int, float | None], shape: Shape
) -> list[Loss]:
    """The cases in which one version did worse than another: its failures, and then by how much.

    Each mapping has a version's `CaseRow.points` by case. For `other`, take the highest line of
    the table that shares a case with it: a newer leader may not play the cases of an older entry.
    """

    def size(loss: Loss) -> float:
        if loss.own is None:
            return np.inf
        if shape.ranked_by == "relative":
            return 1 - shares([loss.own, loss.other], shape.lower_is_better)[0]
        return (loss.own - loss.other) * (1 if shape.lower_is_better else -1)

    both = [
        Loss(case, own[case], best) for case in sorted(own) if (best := other.get(case)) is not None
    ]
    return sorted((loss for loss in both if size(loss) > 0), key=size, reverse=True)
