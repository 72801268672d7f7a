"""Ratings on the Elo scale, fitted to all of a ladder's totals at once."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from hegemon_kit.statistics import ANCHOR_ELO, ELO_PER_LOG_ODDS, Z_95

from .bradley_terry import Covariance, Floats, Graph, Integers, most_likely_strengths, win_chance
from .records import Entrant
from .table import Ratings
from .totals import SQUARES_SCALE, STAKE_OF_A_GAME, PairRow

# The prior is a few imagined, tied games. Unlike a normal prior, they pull no harder on a
# version that turns out to be far from where it started.
_GAMES_WITH_THE_FIELD = 0.75
_GAMES_WITH_THE_PREDECESSOR = 2.0

# A pair's own variance outweighs the ladder's once it has this much information: 40 close games.
_POOLING = 10.0

# Pairing follows the results, and leaves alone a bot that luck has carried clear of its rivals.
# In simulation that makes errors about this much larger, in variance, than a fixed schedule's.
_ADAPTIVE_PAIRING = 1.12


class Fit(Ratings):
    """By wins, from `VersionRow`s and `PairRow`s."""

    def __init__(
        self,
        entrants: Iterable[Entrant],
        version_rows: Iterable[Sequence[int]],
        pair_rows: Iterable[Sequence[int]],
    ) -> None:
        super().__init__(entrants, version_rows)
        if not self.entrants:
            return
        strengths, self._covariance = self._solve(self._rated_pairs(pair_rows))
        origin = self._origin()
        elos = ANCHOR_ELO + ELO_PER_LOG_ODDS * (strengths - strengths @ origin)
        margins = Z_95 * ELO_PER_LOG_ODDS * np.sqrt(self._covariance.against(origin))
        deviations = ELO_PER_LOG_ODDS * np.sqrt(self._covariance.local_variance)
        # Rounding hides the last bits, which differ between processors.
        self._publish(np.array([elos, elos - margins, elos + margins, deviations]).round(2))

    def _gap_variance(self, first: int, second: int) -> float:
        return ELO_PER_LOG_ODDS**2 * self._covariance.between(first, second)

    def _rated_pairs(self, pair_rows: Iterable[Sequence[int]]) -> Integers:
        """The columns of the rows that count, with nodes in place of version ids."""
        listed = list(pair_rows)
        flat = np.fromiter(chain.from_iterable(listed), dtype=np.int64)
        rows = flat.reshape(-1, len(listed[0] if listed else PairRow._fields))
        counted, nodes = self._rivalries(rows[:, :2])
        rows = rows[counted]
        rows[:, :2] = nodes
        return rows.T

    def _solve(self, pairs: Integers) -> tuple[Floats, Covariance]:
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
        return strengths[:-1], Covariance(graph, information, variance, self._importance())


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
