"""How each entry did against each other: the cells of a cross-table."""

from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Iterable

import msgspec

from .match import Match, Results, pairwise_results


class Meeting(msgspec.Struct, array_like=True):
    won: int = 0
    drawn: int = 0
    lost: int = 0
    rounds: list[int] = []
    spans: list[tuple[int, int]] = []
    """The first and the last number of each run of their matches."""

    @property
    def games(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def share(self) -> float:
        return (self.won + self.drawn / 2) / self.games

    @property
    def numbers(self) -> list[int]:
        return [number for first, last in self.spans for number in range(first, last + 1)]

    def _add(self, match: Match, halves: int) -> None:
        self.won += halves == 2
        self.drawn += halves == 1
        self.lost += halves == 0
        if match.round not in self.rounds:
            insort(self.rounds, match.round)
        first = last = match.number
        after = bisect(self.spans, first, key=lambda span: span[0])
        if after < len(self.spans) and self.spans[after][0] == last + 1:
            last = self.spans.pop(after)[1]
        if after and self.spans[after - 1][1] >= first - 1:
            after -= 1
            first, reached = self.spans.pop(after)
            last = max(last, reached)
        self.spans.insert(after, (first, last))


class CrossTable(defaultdict[int, dict[int, Meeting]]):
    """By entry and then by opponent, for those that have played."""

    def __init__(self) -> None:
        super().__init__(lambda: defaultdict(Meeting))

    def add(self, match: Match, results: Results) -> None:
        """Each match once, in any order."""
        for entry, opponent, halves in pairwise_results(match, results):
            self[entry][opponent]._add(match, halves)


def meetings(matches: Iterable[Match], results: Results) -> CrossTable:
    met = CrossTable()
    for match in matches:
        met.add(match, results)
    return met
