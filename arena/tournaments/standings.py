"""The table. Ranks and scores are exact; what it says of luck is an estimate."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, combinations, pairwise
from typing import NamedTuple

from arena.results import Tally

from .cross_table import TIE_BREAK_NAMES, ScoreTable, TieBreak
from .draw import Draw
from .knockout import Bracket
from .plan import Competitor


class Standing(NamedTuple):
    entry: Competitor
    rank: int | None = None
    """Equals share one. None if it is disqualified; such entries come last."""
    score: Fraction | None = None
    """The mean, over its opponents, of its share of their games. None if no game counts."""
    games: int = 0
    interval: tuple[float, float] | None = None
    """The score's 95% interval."""
    close: tuple[int, int] | None = None
    """The best and worst rank among the entries that the games do not tell it apart from."""
    disqualified: str | None = None
    """The reason."""
    tie_break: str = ""
    """The last one that was needed to separate this entry from others with its score."""

    @property
    def close_in_words(self) -> str:
        """Empty if its place is clear. Not "2-4", which a spreadsheet takes for a date."""
        best, worst = self.close or (0, 0)
        return f"{best} to {worst}" if best < worst else ""


def league_standings(draw: Draw, tie_breaks: Sequence[TieBreak]) -> list[Standing]:
    scores = _scores(draw)
    steps = [scores.places(tie_breaks[:applied]) for applied in range(len(tie_breaks) + 1)]
    rows = _rows(draw, steps[-1], scores)
    for tie_break, (before, after) in zip(tie_breaks, pairwise(steps), strict=True):
        for entry in chain.from_iterable(equals for equals in before if equals not in after):
            rows[entry] = rows[entry]._replace(tie_break=TIE_BREAK_NAMES[tie_break])
    close = [
        (better, worse)
        for better, worse in combinations(rows, 2)
        if _within_luck(rows[better], rows[worse], draw)
    ]
    return _table(draw, rows, close)


def knockout_standings(draw: Draw, bracket: Bracket) -> list[Standing]:
    scores = _scores(draw)
    ties = [tie for ties in bracket for tie in ties]
    rounds_won = {entry: sum(tie.winner == entry for tie in ties) for entry in scores.scores}
    places = [
        [entry for entry, won in rounds_won.items() if won == level]
        for level in range(len(bracket), -1, -1)
    ]
    close = []
    for number, round_ties in enumerate(bracket, 1):
        for upper, lower in (tie.entries for tie in round_ties):
            if upper is not None and lower is not None and {upper, lower} <= rounds_won.keys():
                _, low, high = draw.ties.get((upper, number), Tally(upper)).score
                if low <= 0.5 <= high:
                    close.append((upper, lower))
    return _table(draw, _rows(draw, places, scores), close)


def _scores(draw: Draw) -> ScoreTable:
    return ScoreTable(draw.meetings, list(draw.tallies))


def _ranked(places: list[list[int]]) -> Iterator[tuple[int, int]]:
    rank = 1
    for equals in places:
        yield from ((entry, rank) for entry in equals)
        rank += len(equals)


def _rows(draw: Draw, places: list[list[int]], scores: ScoreTable) -> dict[int, Standing]:
    entries = {entry.id: entry for entry in draw.plan.entries}
    rows = {}
    for entry, rank in _ranked(places):
        rows[entry] = Standing(entries[entry], rank)
        if games := draw.tallies[entry].games:
            score = scores.scores[entry]
            mean, low, high = draw.tallies[entry].score
            shift = score - mean  # the score weighs opponents equally, and the mean weighs games
            interval = max(low + shift, 0.0), min(high + shift, 1.0)
            rows[entry] = Standing(entries[entry], rank, score, games, interval)
    return rows


def _within_luck(better: Standing, worse: Standing, draw: Draw) -> bool:
    if better.score is None or worse.score is None or not better.interval or not worse.interval:
        return True
    high, low = float(better.score), float(worse.score)
    down, up = high - better.interval[0], worse.interval[1] - low
    if high - low > down + up:
        return False
    # In the matches that they share, one's good luck is the other's bad luck.
    met = draw.meetings[better.entry.id].get(worse.entry.id)
    shared = met.games / math.sqrt(better.games * worse.games) if met else 0
    return (high - low) ** 2 <= down**2 + up**2 + 2 * shared * down * up


def _table(draw: Draw, rows: dict[int, Standing], close: list[tuple[int, int]]) -> list[Standing]:
    ranks = {entry: row.rank for entry, row in rows.items() if row.rank}
    near = {entry: {rank} for entry, rank in ranks.items()}
    for first, second in close:
        near[first].add(ranks[second])
        near[second].add(ranks[first])
    entries = {entry.id: entry for entry in draw.plan.entries}
    reasons = {ruling.entry: ruling.reason for ruling in draw.disqualifications}
    return [
        *(row._replace(close=(min(near[entry]), max(near[entry]))) for entry, row in rows.items()),
        *(
            Standing(entries[out], disqualified=reasons[out])
            for out in draw.by_lot
            if out in reasons
        ),
    ]
