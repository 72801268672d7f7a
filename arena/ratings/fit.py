"""Ratings on the Elo scale, fitted to all of a ladder's totals at once."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from hegemon_kit.statistics import ANCHOR_ELO, ELO_PER_LOG_ODDS, Z_95

from .bradley_terry import Covariance, Floats, Graph, Integers, most_likely_strengths, win_chance
from .records import PROVISIONAL_GAMES, Entrant, Estimate
from .totals import SQUARES_SCALE, STAKE_OF_A_GAME, PairRow, VersionRow

# The prior is a few imagined, tied games. Unlike a normal prior, they pull no harder on a
# version that turns out to be far from where it started.
_GAMES_WITH_THE_FIELD = 0.75
_GAMES_WITH_THE_PREDECESSOR = 2.0

# A pair's own variance outweighs the ladder's once it has this much information: 40 close games.
_POOLING = 10.0

# Pairing follows the results, and leaves alone a bot that luck has carried clear of its rivals.
# In simulation that makes errors about this much larger, in variance, than a fixed schedule's.
_ADAPTIVE_PAIRING = 1.12


class FittedRating(NamedTuple):
    """One version's rating and record."""

    elo: float
    low: float
    high: float
    """With `low`, the 95% interval. It is relative to the anchor, whose own has no width."""
    deviation: float
    """See `Estimate`."""
    games: int
    score: float | None
    """The share of opponents beaten. A tie counts half. None before the first game."""
    forfeit_rate: float | None

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_GAMES

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.elo, self.deviation, self.games)


class RankedEntrant(NamedTuple):
    """One line of the table."""

    rank: int
    entrant: Entrant
    rating: FittedRating
    level_with_above: bool
    """It is not clearly different from the line above."""


class Fit:
    """The ratings of all of a ladder's versions, retired or not.

    The rows are plain tuples in the order of `VersionRow` and `PairRow`, one for each key, in any
    order. Rows of versions that are not entrants are ignored, as are those between two bots of
    one owner.
    """

    def __init__(
        self,
        entrants: Iterable[Entrant],
        version_rows: Iterable[Sequence[int]],
        pair_rows: Iterable[Sequence[int]],
    ) -> None:
        self.entrants = sorted(entrants, key=lambda entrant: entrant.id)
        self.ratings: dict[int, FittedRating] = {}
        """By version id."""
        self._node = {entrant.id: node for node, entrant in enumerate(self.entrants)}
        if not self.entrants:
            return
        records = {row[0]: row for row in version_rows}
        rows = [records.get(version, (version, 0, 0, 0, 0)) for version in self._node]
        games = np.array([row[1] for row in rows], dtype=np.float64)
        strengths, self._covariance = self._solve(self._rated_pairs(pair_rows), games)

        origin = self._origin(games)
        elos = ANCHOR_ELO + ELO_PER_LOG_ODDS * (strengths - strengths @ origin)
        margins = Z_95 * ELO_PER_LOG_ODDS * np.sqrt(self._covariance.against(origin))
        deviations = ELO_PER_LOG_ODDS * np.sqrt(self._covariance.local_variance)
        # Rounding hides the last bits, which differ between processors.
        figures = np.array([elos, elos - margins, elos + margins, deviations]).T.round(2).tolist()
        for row, (elo, low, high, deviation) in zip(rows, figures, strict=True):
            version, played, forfeits, comparisons, half_points = VersionRow._make(row)
            score = half_points / (2 * comparisons) if comparisons else None
            forfeit_rate = forfeits / played if played else None
            self.ratings[version] = FittedRating(
                elo, low, high, deviation, played, score, forfeit_rate
            )

    def standings(self) -> list[RankedEntrant]:
        """The active versions, best first, with ranks 1, 2, 3 and so on.

        Provisional versions come after all the others, so a lucky start tops nothing, and those
        with no games come last.
        """

        def place(entrant: Entrant) -> tuple[bool, bool, float, int]:
            rating = self.ratings[entrant.id]
            return rating.provisional, rating.games == 0, -rating.elo, entrant.id

        table: list[RankedEntrant] = []
        for entrant in sorted((each for each in self.entrants if each.active), key=place):
            level = bool(table) and not self.tells_apart(table[-1].entrant.id, entrant.id)
            table.append(RankedEntrant(len(table) + 1, entrant, self.ratings[entrant.id], level))
        return table

    def tells_apart(self, first: int, second: int) -> bool:
        """Whether the 95% interval of the gap between two versions leaves out zero."""
        variance = self._covariance.between(self._node[first], self._node[second])
        gap = abs(self.ratings[first].elo - self.ratings[second].elo)
        return gap > Z_95 * ELO_PER_LOG_ODDS * math.sqrt(variance)

    def _rated_pairs(self, pair_rows: Iterable[Sequence[int]]) -> Integers:
        """The columns of the rows that count, with nodes in place of version ids."""
        listed = list(pair_rows)
        flat = np.fromiter(chain.from_iterable(listed), dtype=np.int64)
        rows = flat.reshape(-1, len(listed[0] if listed else PairRow._fields))
        ids = np.array(list(self._node))
        nodes = np.searchsorted(ids, rows[:, :2]).clip(max=len(ids) - 1)
        counts = (ids[nodes] == rows[:, :2]).all(axis=1)
        owners = owner_numbers(self.entrants)[nodes]
        counts &= owners[:, 0] != owners[:, 1]
        rows[:, :2] = nodes
        rows = rows[counts]
        # Sums of floats depend on their order, so fix it.
        columns: Integers = rows[np.argsort(rows[:, 0] * len(ids) + rows[:, 1])].T
        return columns

    def _solve(self, pairs: Integers, played: Floats) -> tuple[Floats, Covariance]:
        field = len(self.entrants)  # one more node: the typical newcomer
        parents = np.array(self._parents(field))
        prior = np.where(parents == field, _GAMES_WITH_THE_FIELD, _GAMES_WITH_THE_PREDECESSOR)
        graph = Graph(
            field + 1,
            np.concatenate([pairs[0], np.arange(field)]),
            np.concatenate([pairs[1], parents]),
        )
        sums = _without_repeats(pairs)
        games = np.concatenate([sums[0] / STAKE_OF_A_GAME, prior])
        wins = np.concatenate([sums[1] / STAKE_OF_A_GAME, prior / 2])
        strengths = most_likely_strengths(graph, games, wins)

        chance = win_chance(graph.across(strengths))
        information = games * chance * (1 - chance)
        variance = information.copy()
        variance[:-field] = _variance_between_deals(sums, chance[:-field], information[:-field])
        standing = np.array([entrant.active + entrant.anchor for entrant in self.entrants])
        importance = standing + played / (played.max() + 1)
        return strengths[:-1], Covariance(graph, information, variance, importance)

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

    def _origin(self, games: Floats) -> Floats:
        """The weights of the mean that is held at 1500: the anchor, or else all who have played."""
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


def _without_repeats(pairs: Integers) -> Floats:
    """Each pair's sums times its evidence share. That keeps its score, and lowers its weight."""
    last = PairRow._fields.index("repeats")  # a table that was frozen long ago has no such column
    stake, repeats = pairs[2], pairs[last:].sum(axis=0)
    sums: Floats = pairs[2:last] * (stake / np.maximum(stake + repeats, 1))
    return sums


def _variance_between_deals(sums: Floats, chance: Floats, information: Floats) -> Floats:
    """How much each pair's wins vary, taking a whole deal as one observation.

    A few deals say little of their own variance, and a clean sweep shows none. So each pair's
    ratio to the model's variance is drawn towards the ladder's, and the ladder's towards 1.
    """
    stake_squared, stake_times_won, won_squared = sums[2:] / (SQUARES_SCALE * STAKE_OF_A_GAME**2)
    observed = won_squared - 2 * chance * stake_times_won + chance**2 * stake_squared
    trust = 1 / (information + _POOLING)
    pooled = (observed @ trust + 0.5) / (information @ trust + 0.5)
    variance: Floats = information * (observed + _POOLING * pooled) * trust
    return variance * _ADAPTIVE_PAIRING
