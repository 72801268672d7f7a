"""Running totals: all that the fit needs to know of any number of matches.

Every column is a sum of integers, so neither the order of the results nor a recount can change
a rating. Store them in 64 bits.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import combinations
from operator import add
from typing import NamedTuple, TypeVar

from hegemon_kit.game import MAX_PLAYERS
from hegemon_kit.statistics.repeats import EXHAUSTED_SHARE

from .records import TABLE_SIZES, Match

Key = TypeVar("Key")

STAKE_OF_A_GAME = 40
"""What one 2-player game adds to `PairRow.stake`."""

SQUARES_SCALE = 3
"""What the products in a `PairRow` must be divided by."""


def meeting_stake(players: int) -> int:
    """What one comparison of two seats in one game adds to `PairRow.stake`. Totals store it.

    The comparisons within one ranking of n players overlap: together they vary (n + 1) / 3 times
    as much as independent ones. So each weighs that much less, rounded down to an even number.
    Only 6 to 8 players need rounding, and the fit measures the true variance in any case.
    """
    return STAKE_OF_A_GAME // 2 * 3 // (players + 1) * 2


class VersionRow(NamedTuple):
    """One version's record. `version` is the key and the rest add up."""

    version: int
    games: int
    forfeits: int
    comparisons: int
    """One for each opponent in each game."""
    half_points: int
    """Two for each comparison won and one for each tied."""


class PairRow(NamedTuple):
    """The record between two versions. `first` < `second` are the key and the rest add up.

    The products are taken match by match, so they hold the variance between deals.
    """

    first: int
    second: int
    stake: int
    won: int
    """The part of `stake` that `first` took."""
    stake_squared: int
    stake_times_won: int
    won_squared: int


VERSION_COLUMNS = VersionRow._fields[1:]
PAIR_COLUMNS = PairRow._fields[2:]


class Totals:
    """Adds matches up. The rows of separate `Totals` can be added column by column."""

    def __init__(
        self, matches: Iterable[Match] = (), earlier: Mapping[str, int] | None = None
    ) -> None:
        """`earlier` says how often each fingerprint came in totals that these will be added to."""
        self._copies = Counter(earlier)
        self._repeats: Counter[tuple[int, int]] = Counter()
        self._versions: dict[int, tuple[int, ...]] = {}
        self._pairs: dict[tuple[int, int], tuple[int, ...]] = {}
        for match in matches:
            self.add(match)

    def add(self, match: Match) -> None:
        """Count a whole match. Raises ValueError, and counts nothing, if it is not whole."""
        _require_whole(match)
        players = len(match.versions)
        slots: dict[int, list[int]] = {}
        for slot, version in enumerate(match.versions):
            slots.setdefault(version, []).append(slot)

        half_point = meeting_stake(players) // 2
        # As comparisons overlap, the variance that pairs show one by one is too small.
        overlap = len(slots) + 1
        earlier_copies = 0
        for fingerprint in filter(None, match.fingerprints):
            earlier_copies += self._copies[fingerprint]
            self._copies[fingerprint] += 1

        half_points = dict.fromkeys(slots, 0)
        for first, second in combinations(sorted(slots), 2):
            outcomes = [
                1 + (ranks[own] < ranks[other]) - (ranks[own] > ranks[other])
                for ranks, _ in match.games
                for own in slots[first]
                for other in slots[second]
            ]
            available, taken = 2 * len(outcomes), sum(outcomes)
            half_points[first] += taken
            half_points[second] += available - taken
            stake, won = available * half_point, taken * half_point
            products = (overlap * stake * stake, overlap * stake * won, overlap * won * won)
            _accumulate(self._pairs, (first, second), (stake, won, *products))
            if earlier_copies:
                self._repeats[first, second] += 2 * earlier_copies * stake // players

        for version, own_slots in slots.items():
            forfeits = sum(any(game.forfeits[slot] for slot in own_slots) for game in match.games)
            comparisons = players * len(own_slots) * (players - len(own_slots))
            record = (players, forfeits, comparisons, half_points[version])
            _accumulate(self._versions, version, record)

    def version_rows(self) -> list[VersionRow]:
        return [VersionRow(version, *sums) for version, sums in self._versions.items()]

    def pair_rows(self) -> list[PairRow]:
        return [PairRow._make(pair + sums) for pair, sums in self._pairs.items()]

    def pair_rows_with_repeats(self) -> list[tuple[int, ...]]:
        """With one more column that adds up: k(k - 1) times the stake of a game that came k times.

        The pair's evidence share is then stake / (stake + repeats).
        """
        return [(*pair, *sums, self._repeats[pair]) for pair, sums in self._pairs.items()]

    def exhausted_pairs(self) -> list[tuple[int, int]]:
        """The pairs of versions that mostly repeat their earlier games."""
        return [
            pair
            for pair, repeats in self._repeats.items()
            if self._pairs[pair][0] <= (self._pairs[pair][0] + repeats) * EXHAUSTED_SHARE
        ]


def _require_whole(match: Match) -> None:
    players = len(match.versions)
    if players not in TABLE_SIZES:
        raise ValueError(f"match {match.id} has {players} slots; a table seats 2 to {MAX_PLAYERS}")
    if len(match.games) != players:
        raise ValueError(f"match {match.id} has {len(match.games)} of its {players} games")
    for ranks, forfeits in match.games:
        if len(ranks) != players or len(forfeits) != players:
            raise ValueError(f"match {match.id} has a game without a result for every slot")


def _accumulate(table: dict[Key, tuple[int, ...]], key: Key, values: tuple[int, ...]) -> None:
    table[key] = tuple(map(add, table[key], values)) if key in table else values
