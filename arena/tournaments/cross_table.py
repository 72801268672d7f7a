"""How each entry did against each other: the cells of a cross-table."""

from collections import defaultdict
from collections.abc import Iterable

import msgspec

from .draw import Match, Results
from .scores import pairwise_results


class Meeting(msgspec.Struct, array_like=True):
    won: int = 0
    drawn: int = 0
    lost: int = 0
    rounds: list[int] = []
    spans: list[tuple[int, int]] = []
    """The first and the last number of each run of their matches."""

    @property
    def share(self) -> float:
        return (self.won + self.drawn / 2) / (self.won + self.drawn + self.lost)

    @property
    def numbers(self) -> list[int]:
        return [number for first, last in self.spans for number in range(first, last + 1)]

    def _add(self, match: Match, halves: int) -> None:
        self.won += halves == 2
        self.drawn += halves == 1
        self.lost += halves == 0
        if match.round not in self.rounds:
            self.rounds.append(match.round)
        follows = self.spans and match.number - self.spans[-1][1] <= 1
        self.spans.append((self.spans.pop()[0] if follows else match.number, match.number))


def meetings(matches: Iterable[Match], results: Results) -> defaultdict[int, dict[int, Meeting]]:
    """By entry and then by opponent, for those that have played. Give the matches in order."""
    met: defaultdict[int, dict[int, Meeting]] = defaultdict(lambda: defaultdict(Meeting))
    for match in matches:
        for entry, opponent, halves in pairwise_results(match, results):
            met[entry][opponent]._add(match, halves)
    return met
