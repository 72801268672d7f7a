"""How each entry did against each other, and the scores and tie-breaks that follow, exactly."""

from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from itertools import combinations, groupby

import msgspec

EVEN = Fraction(1, 2)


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

    def add(self, number: int, in_round: int, half_points: list[int]) -> None:
        """Each match once, in any order."""
        self.won += half_points.count(2)
        self.drawn += half_points.count(1)
        self.lost += half_points.count(0)
        if in_round not in self.rounds:
            insort(self.rounds, in_round)
        first = last = number
        after = bisect(self.spans, first, key=lambda span: span[0])
        if after < len(self.spans) and self.spans[after][0] == last + 1:
            last = self.spans.pop(after)[1]
        if after and self.spans[after - 1][1] == first - 1:
            after -= 1
            first = self.spans.pop(after)[0]
        self.spans.insert(after, (first, last))


CrossTable = defaultdict[int, dict[int, Meeting]]
"""By entry and then by opponent, for those that have played."""


class ScoreTable:
    """How the counted entries did against each other. Nobody else's seat matters."""

    def __init__(self, cross_table: CrossTable, counted: Sequence[int]) -> None:
        self._counted = counted
        self.shares: defaultdict[int, dict[int, Fraction]] = defaultdict(dict)
        wanted = set(counted)
        for entry in counted:
            for opponent, met in cross_table[entry].items():
                if opponent in wanted:
                    self.shares[entry][opponent] = Fraction(2 * met.won + met.drawn, 2 * met.games)
        self.scores = {entry: _mean(self.shares[entry].values()) for entry in counted}

    def places(self, tie_breaks: Iterable["TieBreak"]) -> list[list[int]]:
        """Groups of equals, best first. Within a group, entries keep the order they came in."""
        groups = _split(self._counted, self.scores)
        for tie_break in tie_breaks:
            groups = [
                part
                for tied in groups
                for part in (_split(tied, tie_break(self, tied)) if tied[1:] else [tied])
            ]
        return groups

    def head_to_head(self, tied: list[int]) -> dict[int, Fraction]:
        if any(second not in self.shares[first] for first, second in combinations(tied, 2)):
            return dict.fromkeys(tied, EVEN)
        return {
            entry: _mean([self.shares[entry][other] for other in tied if other != entry])
            for entry in tied
        }

    def buchholz(self, tied: list[int]) -> dict[int, Fraction]:
        return {
            entry: _mean([self.scores[other] for other in self.shares[entry]]) for entry in tied
        }

    def sonneborn_berger(self, tied: list[int]) -> dict[int, Fraction]:
        return {
            entry: _mean([won * self.scores[other] for other, won in self.shares[entry].items()])
            for entry in tied
        }


TieBreak = Callable[[ScoreTable, list[int]], dict[int, Fraction]]
TIE_BREAK_NAMES: dict[TieBreak, str] = {
    ScoreTable.head_to_head: "head to head",
    ScoreTable.buchholz: "Buchholz",
    ScoreTable.sonneborn_berger: "Sonneborn-Berger",
}


def _split(entries: Sequence[int], values: dict[int, Fraction]) -> list[list[int]]:
    best_first = sorted(entries, key=values.__getitem__, reverse=True)
    return [list(group) for _, group in groupby(best_first, values.__getitem__)]


def _mean(values: Collection[Fraction]) -> Fraction:
    return sum(values, Fraction(0)) / len(values) if values else EVEN
