"""Scores and tie-breaks, in exact fractions."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from itertools import combinations, groupby

from .cross_table import CrossTable, meetings
from .match import Match, Results

EVEN = Fraction(1, 2)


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


class Tally(ScoreTable):
    """The same, straight from some matches."""

    def __init__(self, matches: Iterable[Match], results: Results, counted: Sequence[int]) -> None:
        super().__init__(meetings(matches, results), counted)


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
