"""Games that are repeated move for move. They count in a score, but they are no new evidence.

All copies of a game are one observation, weighted by their number. Kish's effective sample size
then says what n games are worth: n² / Σk², where k is the number of copies of each different game.
"""

from collections import Counter
from collections.abc import Iterable

EXHAUSTED_SHARE = 0.2
"""At this evidence share, a typical game has come five times, and more games would add little."""


class Repeats:
    """Counts games by their fingerprints."""

    def __init__(self, fingerprints: Iterable[str] = ()) -> None:
        self._copies: Counter[str] = Counter()
        self._games = self._squares = 0
        self.add(fingerprints)

    def add(self, fingerprints: Iterable[str]) -> None:
        for each in fingerprints:
            self._games += 1
            self._squares += 1 + 2 * self._copies[each]
            self._copies[each] += bool(each)

    @property
    def count(self) -> int:
        """How many games repeated an earlier one."""
        return sum(copies - 1 for copies in self._copies.values() if copies)

    @property
    def evidence_share(self) -> float:
        """What each game is worth: 1 with no repeats, and 1/k if every game came k times."""
        return self._games / self._squares if self._games else 1.0

    @property
    def exhausted(self) -> bool:
        return self.evidence_share <= EXHAUSTED_SHARE
