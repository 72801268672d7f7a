"""An entry's counts beyond its rating, kept as running totals so that no page reads every game.

| Key                                     | Adds up                                              |
|-----------------------------------------|------------------------------------------------------|
| seat/0/games, ending/deck/score, …      | games and scores, split by seat and by ending        |
| forfeit/timeout, …                      | its forfeits, by reason                              |
| loss/deck, …                            | games lost without forfeiting, by ending             |
| habit/…                                 | its own `Game.habits`                                |
| winner/…                                | the winner's habits, in the games counted as loss/…  |
| time/moves, time/ms                     | its decisions, and the time that they took           |
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple, Self

from hegemon.matches.models import Seat


def of_seat(seat: Seat, table: Iterable[Seat]) -> Mapping[str, float]:
    """`table` holds all the seats of its game."""
    counts = {f"habit/{name}": count for name, count in seat.habits.items()}
    for split in (f"seat/{seat.number}", f"ending/{seat.game.ending}"):
        counts |= {f"{split}/games": 1, f"{split}/score": seat.score}
    if seat.forfeit:
        counts[f"forfeit/{seat.forfeit}"] = 1
    elif seat.rank > 1:
        winner = min(table, key=lambda other: (other.rank, other.number))
        counts |= {f"winner/{name}": count for name, count in winner.habits.items()}
        counts[f"loss/{seat.game.ending}"] = 1
    return counts | {"time/moves": seat.moves, "time/ms": seat.ms}


class Split(NamedTuple):
    games: int
    score: float | None


class Tallies:
    """Reads an entry's counts."""

    def __init__(self, stored: Mapping[str, float]) -> None:
        self._counts: Counter[str] = Counter(stored)
        self.games = sum(n for key, n in self.under("seat").items() if key.endswith("/games"))

    @classmethod
    def blend(cls, several: Sequence[Mapping[str, float]]) -> Self:
        """Several entries as one, in which each weighs the same however many games it has."""
        games = [cls(stored).games for stored in several]
        counts: Counter[str] = Counter()
        for stored, own in zip(several, games, strict=True):
            counts.update({key: n * fmean(games) / own for key, n in stored.items() if own})
        return cls(counts)

    def under(self, path: str) -> Counter[str]:
        """The counts whose keys start with this path, by the rest of their key."""
        start = f"{path}/"
        found = self._counts.items()
        return Counter({key.removeprefix(start): n for key, n in found if key.startswith(start)})

    def split(self, path: str) -> Split:
        games = self._counts[f"{path}/games"]
        return Split(games, self._counts[f"{path}/score"] / games if games else None)

    def a_game(self, key: str) -> float | None:
        return self._counts[key] / self.games if self.games else None

    @property
    def ms_a_game(self) -> float | None:
        return self.a_game("time/ms")

    @property
    def ms_a_move(self) -> float | None:
        moves = self._counts["time/moves"]
        return self._counts["time/ms"] / moves if moves else None
