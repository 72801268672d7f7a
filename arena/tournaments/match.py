"""One deal at one table, and its results."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from arena.deals import Deal
from arena.referee import rotate

Results = Mapping[int, Sequence[Sequence[int]]]
"""For each whole match, by its number: every game's ranks by seat, in the order of `seatings`."""

Fingerprints = Mapping[int, Sequence[str]]
"""For each whole match, by its number: every game's `engine.statistics.repeats.fingerprint`."""


class Match(NamedTuple):
    """Show none of its games until all of them are finished."""

    number: int
    """From 1, perhaps with gaps. Once drawn, a number always means this table and this deal."""
    round: int
    table: tuple[int, ...]
    """Entries' ids. The filler's may stand more than once."""
    deal: Deal

    @property
    def seatings(self) -> list[list[int]]:
        """Who sits where in each of its games."""
        return [rotate(self.table, rotation) for rotation in range(len(self.table))]


def pairwise_results(match: Match, results: Results) -> Iterator[tuple[int, int, int]]:
    """Each game as every seat's result against every other: entry, opponent, and 2, 1 or 0."""
    if match.number in results:
        for seats, ranks in zip(match.seatings, results[match.number], strict=True):
            for (entry, own), (opponent, other) in permutations(zip(seats, ranks, strict=True), 2):
                yield entry, opponent, (own < other) + (own <= other)
