"""Who beats whom, read from the running totals of each pair."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any, NamedTuple, Self

from arena.ratings.totals import MarginRow
from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.ladders.models import Ladder, Rating

SIZE = 10
COLUMNS = ("first", "second", "stake", "won", "extra_meetings", "margins")
_ENOUGH_GAMES = 10
# How far towards a clean sweep each deeper shade begins.
_SHADES = (0.1, 0.3, 0.6)


class Record(NamedTuple):
    """One version's, or one bot's, against another."""

    score: float
    """The share of its meetings that it won."""
    games: int
    lead: float | None
    """In its mean score, where that is what counts."""
    edge: float
    """Above 0 if it is ahead, by whatever counts."""

    @classmethod
    def of(cls, ladder: Ladder, version: int, pairs: Sequence[Any]) -> Self:
        """From the totals between this version and any others, as rows of `COLUMNS`."""
        stake = sum(pair.stake for pair in pairs)
        won = sum(pair.won if pair.first == version else pair.stake - pair.won for pair in pairs)
        games = ladder.games_in(stake, sum(pair.extra_meetings for pair in pairs))
        if ladder.by_wins:
            return cls(won / stake, games, None, won / stake - 0.5)
        scoring = ladder.scoring
        rows = [MarginRow(pair.first, pair.second, pair.margins) for pair in pairs]
        leads = [row.lead(scoring) * (1 if row.first == version else -1) for row in rows]
        lead = fmean(leads, [pair.stake for pair in pairs])
        return cls(won / stake, games, lead, lead * scoring.value_sign)

    def shade(self, full: float) -> str:
        """`full` is the edge of a clean sweep."""
        if self.games < _ENOUGH_GAMES:
            return "few"
        depth = sum(round(abs(self.edge) / full, 6) >= start for start in _SHADES)
        return f"{'ahead' if self.edge > 0 else 'behind'}-{depth}" if depth else "even"


class HeadToHeadRow(NamedTuple):
    rating: Rating
    cells: list[tuple[Rating, Record | None, str]]
    """Each with its shade."""


def grid(visitor: Visitor, ladder: Ladder, wanted: Iterable[Rating]) -> list[HeadToHeadRow]:
    """Between the first of the wanted lines and, as far as there is room, the leaders.

    The totals are live, so a frozen ladder has no grid.
    """
    if access.is_frozen(visitor, ladder):
        return []
    candidates = dict.fromkeys([*wanted, *access.standings(visitor, ladder)[:SIZE]])
    lines = sorted(list(candidates)[:SIZE], key=lambda rating: rating.rank or 0)
    records = _records(ladder, [rating.entry.version_id for rating in lines])
    # Scores have no clean sweep, so the widest lead stands for one.
    full = 0.5 if ladder.by_wins else max((each.edge for each in records.values()), default=0) or 1

    def row(own: Rating) -> HeadToHeadRow:
        met = [(each, records.get((own.entry.version_id, each.entry.version_id))) for each in lines]
        return HeadToHeadRow(own, [(each, it, it.shade(full) if it else "") for each, it in met])

    return [row(rating) for rating in lines] if records else []


def _records(ladder: Ladder, versions: list[int]) -> dict[tuple[int, int], Record]:
    records = {}
    pairs = ladder.pair_totals.filter(first__in=versions, second__in=versions, stake__gt=0)
    for pair in pairs.values_list(*COLUMNS, named=True):
        records[pair.first, pair.second] = Record.of(ladder, pair.first, [pair])
        records[pair.second, pair.first] = Record.of(ladder, pair.second, [pair])
    return records
