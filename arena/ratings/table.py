"""What every kind of fit gives: a rating for each version, and the published table."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from hegemon_kit.statistics import Z_95

from .bradley_terry import Floats, Integers
from .records import PROVISIONAL_GAMES, Entrant, Estimate


class FittedRating(NamedTuple):
    """One version's rating and record."""

    value: float
    """Elo; or by score, in the game's own units; or by relative score, a share from 0 to 1."""
    low: float
    high: float
    """With `low`, the 95% interval. It includes the error of the anchor, or of the cases."""
    deviation: float
    """See `Estimate`."""
    games: int
    score: float | None
    """The share of opponents beaten. A tie counts half. None if it has had none."""
    forfeit_rate: float | None
    mean: float | None = None
    """The plain mean of its scores. None before its first game, and on a ladder ranked by wins."""
    is_elo: bool = True

    @property
    def elo(self) -> float | None:
        return self.value if self.is_elo else None

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_GAMES

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.deviation, self.games)


class RankedEntrant(NamedTuple):
    """One line of the table."""

    rank: int
    entrant: Entrant
    rating: FittedRating
    level_with_above: bool
    """It is not clearly different from the line above."""


class Ratings(ABC):
    """The ratings of all of a ladder's versions, retired or not.

    A fit takes its rows as plain tuples, one for each key, in any order. Rows of versions that are
    not entrants are ignored, as are those between two bots of one owner.
    """

    def __init__(
        self,
        entrants: Iterable[Entrant],
        version_rows: Iterable[Sequence[int]],
        lower_is_better: bool = False,
    ) -> None:
        self.entrants = sorted(entrants, key=lambda entrant: entrant.id)
        self.ratings: dict[int, FittedRating] = {}
        """By version id."""
        self._sign = -1 if lower_is_better else 1
        self._node = {entrant.id: node for node, entrant in enumerate(self.entrants)}
        records = {row[0]: row for row in version_rows}
        self._records = [records.get(version, (version, 0, 0, 0, 0)) for version in self._node]
        self._games = np.array([row[1] for row in self._records], dtype=np.float64)

    def standings(self) -> list[RankedEntrant]:
        """The active versions, best first, with ranks 1, 2, 3 and so on.

        Provisional versions come after all the others, so a lucky start tops nothing, and those
        with no games come last.
        """

        def place(entrant: Entrant) -> tuple[bool, bool, float, int]:
            rating = self.ratings[entrant.id]
            return rating.provisional, rating.games == 0, -self._sign * rating.value, entrant.id

        table: list[RankedEntrant] = []
        for entrant in sorted((each for each in self.entrants if each.active), key=place):
            level = bool(table) and not self.tells_apart(table[-1].entrant.id, entrant.id)
            table.append(RankedEntrant(len(table) + 1, entrant, self.ratings[entrant.id], level))
        return table

    def tells_apart(self, first: int, second: int) -> bool:
        """Whether the 95% interval of the gap between two versions leaves out zero."""
        gap = abs(self.ratings[first].value - self.ratings[second].value)
        return gap > self.gap_margin(first, second)

    def gap_margin(self, first: int, second: int) -> float:
        return Z_95 * math.sqrt(self._gap_variance(self._node[first], self._node[second]))

    @abstractmethod
    def _gap_variance(self, first: int, second: int) -> float:
        """Between two nodes."""

    def _publish(self, figures: Floats, means: Floats | None = None) -> None:
        """`figures` has a row each for the values, their two ends and their deviations."""
        for node, (value, low, high, deviation) in enumerate(figures.T.tolist()):
            version, played, forfeits, comparisons, half_points = self._records[node]
            score = half_points / (2 * comparisons) if comparisons else None
            forfeit_rate = forfeits / played if played else None
            mean = float(means[node]) if played and means is not None else None
            self.ratings[version] = FittedRating(
                value, low, high, deviation, played, score, forfeit_rate, mean, means is None
            )

    def _publish_scores(
        self, values: Floats, variances: Floats, local: Floats, means: Floats
    ) -> None:
        margins = Z_95 * np.sqrt(variances.clip(min=0))
        figures = np.array([values, values - margins, values + margins, np.sqrt(local.clip(min=0))])
        # Rounding hides the last bits, which differ between processors.
        digits = 9 - math.ceil(math.log10(np.abs(values).max() or 1))
        self._publish(figures.round(digits) + 0.0, means.round(digits) + 0.0)

    def _nodes(self, versions: Integers) -> Integers:
        """-1 for a version that is no entrant."""
        ids = np.array(list(self._node))
        nodes = np.searchsorted(ids, versions).clip(max=len(ids) - 1)
        return np.where(ids[nodes] == versions, nodes, -1)

    def _rivalries(self, pairs: Integers) -> tuple[Integers, Integers]:
        """Which of these pairs of versions count, and their nodes."""
        nodes = self._nodes(pairs)
        owners = owner_numbers(self.entrants)[nodes]
        rows = np.flatnonzero((nodes >= 0).all(axis=1) & (owners[:, 0] != owners[:, 1]))
        # Sums of floats depend on their order, so fix it.
        rows = rows[np.argsort(nodes[rows, 0] * len(self._node) + nodes[rows, 1])]
        return rows, nodes[rows]

    def _importance(self) -> Floats:
        standing = np.array([entrant.active + entrant.anchor for entrant in self.entrants])
        importance: Floats = standing + self._games / (self._games.max() + 1)
        return importance

    def _parents(self, field: int) -> list[int]:
        """The node that each one starts near: its predecessor, or else the field."""
        parents = [
            field
            if entrant.predecessor_id is None
            else self._node.get(entrant.predecessor_id, field)
            for entrant in self.entrants
        ]
        # Going back to an earlier version can close a loop, which nothing would tie to the field.
        reached_from = {field: -1}
        for start in range(field):
            node = start
            while node not in reached_from:
                reached_from[node] = start
                node = parents[node]
            if reached_from[node] == start:
                parents[node] = field
        return parents

    def _origin(self) -> Floats:
        """The weights of the mean that ratings are measured from: the anchor, or else all."""
        games = self._games
        weights = np.zeros(len(games))
        anchors = [(each.active, node) for node, each in enumerate(self.entrants) if each.anchor]
        if anchors:
            weights[max(anchors)[1]] = 1
        else:
            weights[(games > 0) | (not games.any())] = 1
        return weights / float(weights.sum())


def owner_numbers(entrants: Sequence[Entrant]) -> Integers:
    """Number the owners from 0. Each house version is its own owner."""
    numbers: dict[tuple[bool, int], int] = {}
    keys = (
        (True, each.id) if each.owner_id is None else (False, each.owner_id) for each in entrants
    )
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)
