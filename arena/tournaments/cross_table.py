"""How each entry did against each other, and the scores and tie-breaks that follow, exactly."""

from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from itertools import combinations, groupby
from statistics import fmean

import msgspec

EVEN = Fraction(1, 2)
_SWEEPS = 30

Shares = dict[int, dict[int, Fraction]]
"""By entry and then by opponent: the share of their games that it won, or its mean score."""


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

    def __init__(self, shares: Shares, even: Fraction = EVEN) -> None:
        """Higher is better. An entry that has met nobody scores `even`."""
        self.shares, self._even = shares, even
        self.scores = {entry: self._mean(own.values()) for entry, own in shares.items()}

    def correct_for_opponents(self) -> None:
        """A margin grows without limit against a weak opponent, and not all have met the same.

        So take each as the entry's strength plus what the opponent gives away, and find the two
        by turns. Floats round alike everywhere, and `fsum` knows no order.
        """
        met = {entry: own for entry, own in self.shares.items() if own}
        means = {entry: {other: float(own[other]) for other in own} for entry, own in met.items()}
        gifts = strengths = dict.fromkeys(met, 0.0)
        for _ in range(_SWEEPS):
            strengths = {one: fmean([means[one][by] - gifts[by] for by in met[one]]) for one in met}
            gifts = {by: fmean([means[one][by] - strengths[one] for one in met[by]]) for by in met}
        usual = fmean(gifts.values()) if met else 0
        self.scores |= {entry: Fraction(f"{own + usual:.12g}") for entry, own in strengths.items()}

    def _mean(self, values: Collection[Fraction]) -> Fraction:
        return sum(values, Fraction(0)) / len(values) if values else self._even

    def places(self, tie_breaks: Iterable["TieBreak"]) -> list[list[int]]:
        """Groups of equals, best first. Within a group, entries keep the order they came in."""
        groups = split(list(self.shares), self.scores)
        for tie_break in tie_breaks:
            groups = [
                part
                for tied in groups
                for part in (split(tied, tie_break(self, tied)) if tied[1:] else [tied])
            ]
        return groups

    def head_to_head(self, tied: list[int]) -> dict[int, Fraction]:
        if any(second not in self.shares[first] for first, second in combinations(tied, 2)):
            return dict.fromkeys(tied, EVEN)
        return {
            entry: self._mean([self.shares[entry][other] for other in tied if other != entry])
            for entry in tied
        }

    def buchholz(self, tied: list[int]) -> dict[int, Fraction]:
        return {
            entry: self._mean([self.scores[other] for other in self.shares[entry]])
            for entry in tied
        }

    def sonneborn_berger(self, tied: list[int]) -> dict[int, Fraction]:
        return {
            entry: self._mean(
                [won * self.scores[other] for other, won in self.shares[entry].items()]
            )
            for entry in tied
        }


TieBreak = Callable[[ScoreTable, list[int]], dict[int, Fraction]]
TIE_BREAK_NAMES: dict[TieBreak, str] = {
    ScoreTable.head_to_head: "head to head",
    ScoreTable.buchholz: "Buchholz",
    ScoreTable.sonneborn_berger: "Sonneborn-Berger",
}


def split(entries: Sequence[int], values: dict[int, Fraction]) -> list[list[int]]:
    best_first = sorted(entries, key=values.__getitem__, reverse=True)
    return [list(group) for _, group in groupby(best_first, values.__getitem__)]
