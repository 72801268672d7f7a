"""An entry's counts beyond its rating, kept as running totals so that no page reads every game.

| Key                                     | Adds up                                              |
|-----------------------------------------|------------------------------------------------------|
| seat/0/games, ending/deck/score, …      | games and scores, split by side and by ending        |
| seat/0/scored, ending/deck/points, …    | likewise, games played out and the game's own scores |
| default/timeout, …, defaulted/games     | default actions by reason, and games that had any    |
| forfeit/timeout, …                      | its forfeits, by reason                              |
| loss/deck, …                            | games lost without forfeiting, by ending             |
| habit/…                                 | its own `Game.habits`                                |
| winner/…                                | the winner's habits, in the games counted as loss/…  |
| time/moves, time/ms                     | its decisions, and the time that they took           |
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple, Self

from hegemon.matches.models import Side


def of_side(side: Side, table: Iterable[Side]) -> Mapping[str, float]:
    """`table` holds all the sides of its game."""
    seat, points = side.seat, side.points
    counts: defaultdict[str, float] = defaultdict(int)
    for each in side.seats:
        for kind, own in ("habit", each.habits), ("default", each.defaults or {}):
            for name, count in own.items():
                counts[f"{kind}/{name}"] += count
        counts["time/moves"] += each.moves
        counts["time/ms"] += each.ms
    for split in (f"seat/{side.number}", f"ending/{seat.game.ending}"):
        counts[f"{split}/games"], counts[f"{split}/score"] = 1, seat.score
        if points is not None:
            counts[f"{split}/scored"], counts[f"{split}/points"] = 1, points
    if seat.defaults:
        counts["defaulted/games"] = 1
    if seat.forfeit:
        counts[f"forfeit/{seat.forfeit}"] = 1
    elif seat.rank > 1:
        winner = min(table, key=lambda other: other.seat.rank).seat
        counts.update({f"winner/{name}": count for name, count in winner.habits.items()})
        counts[f"loss/{seat.game.ending}"] = 1
    return counts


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

    def split(self, path: str, by_wins: bool = True) -> Split:
        keys = ("games", "score") if by_wins else ("scored", "points")
        games, total = (self._counts[f"{path}/{key}"] for key in keys)
        return Split(games, total / games if games else None)

    def a_game(self, key: str) -> float | None:
        return self._counts[key] / self.games if self.games else None

    @property
    def ms_a_game(self) -> float | None:
        return self.a_game("time/ms")

    @property
    def ms_a_move(self) -> float | None:
        moves = self._counts["time/moves"]
        return self._counts["time/ms"] / moves if moves else None
