"""Who beats whom, read from the running totals of each pair."""

from collections.abc import Iterable
from typing import NamedTuple

from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.ladders.models import Ladder, Rating

SIZE = 10
_ENOUGH_GAMES = 10
# How far from an even score each deeper shade begins.
_SHADES = (0.05, 0.15, 0.3)


class Record(NamedTuple):
    score: float
    games: int

    @property
    def shade(self) -> str:
        if self.games < _ENOUGH_GAMES:
            return "few"
        depth = sum(round(abs(self.score - 0.5), 6) >= edge for edge in _SHADES)
        return f"{'ahead' if self.score > 0.5 else 'behind'}-{depth}" if depth else "even"


class HeadToHeadRow(NamedTuple):
    rating: Rating
    cells: list[tuple[Rating, Record | None]]


def grid(visitor: Visitor, ladder: Ladder, wanted: Iterable[Rating]) -> list[HeadToHeadRow]:
    """Between the first of the wanted lines and, as far as there is room, the leaders.

    The totals are live, so a frozen ladder has no grid.
    """
    if access.is_frozen(visitor, ladder):
        return []
    candidates = dict.fromkeys([*wanted, *access.standings(visitor, ladder)[:SIZE]])
    lines = sorted(list(candidates)[:SIZE], key=lambda rating: rating.rank or 0)
    records = _records(ladder, [rating.entry.version_id for rating in lines])

    def row(own: Rating) -> HeadToHeadRow:
        version = own.entry.version_id
        return HeadToHeadRow(
            own, [(each, records.get((version, each.entry.version_id))) for each in lines]
        )

    return [row(rating) for rating in lines] if records else []


def _records(ladder: Ladder, versions: list[int]) -> dict[tuple[int, int], Record]:
    records = {}
    for pair in ladder.pair_totals.filter(first__in=versions, second__in=versions, stake__gt=0):
        score, games = pair.won / pair.stake, ladder.games_in(pair.stake, pair.extra_meetings)
        records[pair.first, pair.second] = Record(score, games)
        records[pair.second, pair.first] = Record(1 - score, games)
    return records
