"""Games that are repeated move for move. They count in a score, but they are no new evidence.

All copies of a game are one observation, weighted by their number. Kish's effective sample size
then says what n games are worth: n² / Σk², where k is the number of copies of each different game.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

import msgspec

from engine.replay import Replay

EXHAUSTED_SHARE = 0.2
"""At this evidence share, a typical game has come five times, and more games would add little."""


def fingerprint(replay: Replay, used_chance: bool, bots: Sequence[object] = ()) -> str:
    """Equal for games in which the same bots made the same moves. Empty if the deal mattered.

    `bots` identifies the bot in each seat, where the names in the replay do not.
    """
    if used_chance:
        return ""
    moves = [(move.seat, move.action) for move in replay.moves]
    forfeits = [(forfeit.seat, forfeit.move) for forfeit in replay.forfeits]
    game = (bots or [player.name for player in replay.players], moves, forfeits)
    digest = hashlib.sha256(msgspec.json.encode(game, order="deterministic"))
    return "g" + digest.hexdigest()[:23]  # the letter stops a spreadsheet from seeing a number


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
