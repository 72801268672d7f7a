"""The table. Ranks and scores are exact; what it says of luck is an estimate."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, combinations, pairwise
from operator import sub
from statistics import fmean
from typing import NamedTuple

from arena.results import GameResult, Scoring, Tally, side_by_side
from hegemon_kit.statistics import Score, mean_interval

from .cross_table import TIE_BREAK_NAMES, ScoreTable, TieBreak, split
from .draw import Draw
from .knockout import Bracket, values_in
from .luck import luck_by_match
from .plan import Competitor


class Standing(NamedTuple):
    entry: Competitor
    rank: int | None = None
    """Equals share one. None if it is disqualified; such entries come last."""
    score: Fraction | None = None
    """The mean, over its opponents, of its share of their games. None if no game counts.

    Where scores count, it is in the game's own units, or else a relative score from 0 to 1."""
    games: int = 0
    interval: tuple[float, float] | None = None
    """The score's 95% interval."""
    close: tuple[int, int] | None = None
    """The best and worst rank among the entries that the games do not tell it apart from."""
    disqualified: str | None = None
    """The reason."""
    tie_break: str = ""
    """The last one that was needed to separate this entry from others with its score."""
    mean: float | None = None
    """The plain mean of its scores, where the game has them."""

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
    if draw.plan.ranked_by != "wins":
        return _table(draw, rows, _close_by_deals(list(rows), _by_deal(draw)))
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
        for tie in round_ties:
            upper, lower = tie.entries
            if upper is None or lower is None or not {upper, lower} <= rounds_won.keys():
                continue
            if draw.plan.ranked_by == "wins":
                _, low, high = draw.ties.get((upper, number), Tally(upper)).score
                is_close = low <= 0.5 <= high
            else:
                own, theirs = (values_in(draw, one, tie.matches) for one in (upper, lower))
                is_close = _is_level(list(map(sub, own, theirs)))
            if is_close:
                close.append((upper, lower))
    return _table(draw, _rows(draw, places, scores), close)


def case_standings(draw: Draw) -> list[Standing]:
    """With one side. While it runs, entries are ranked on the cases that all have played."""
    values = _case_values(draw)
    sign, entries = draw.scoring.value_sign, {entry.id: entry for entry in draw.plan.entries}
    totals = {entry: sign * Fraction(math.fsum(own)) for entry, own in values.items()}
    rows = {}
    for entry, rank in _ranked(split(list(totals), totals)):
        own, tally = values[entry], draw.tallies[entry]
        rows[entry] = Standing(entries[entry], rank, games=tally.games)
        if own:
            rows[entry] = rows[entry]._replace(
                score=sign * totals[entry] / len(own),
                interval=_finite(_interval(own)[1:]),
                mean=mean.score if (mean := tally.mean) else None,
            )
    by_case = {entry: dict(enumerate(own)) for entry, own in values.items()}
    return _table(draw, rows, _close_by_deals(list(rows), by_case))


def _case_values(draw: Draw) -> dict[int, list[float]]:
    """With one side: what each entry is ranked by, in each case that all have played."""
    cases: defaultdict[int, dict[int, GameResult]] = defaultdict(dict)
    for number, (table, games, *_) in sorted(draw.scored_matches.items()):
        if len(table) == 1 and table[0] in draw.tallies:
            cases[draw.plan.deal_number(number)][table[0]] = games[0]
    by_case = [
        draw.scoring.values(side_by_side([case[entry] for entry in draw.tallies]).games[0])
        for case in cases.values()
        if len(case) == len(draw.tallies)
    ]
    return {entry: [case[at] for case in by_case] for at, entry in enumerate(draw.tallies)}


def pair_means(draw: Draw) -> dict[tuple[int, int], float]:
    """The mean score of each two entries together, both ways round, and of each with itself."""
    scoring = Scoring(draw.plan.shape, (match.games[0] for match in draw.scored_matches.values()))
    scores: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
    for table, [game], *_ in draw.scored_matches.values():
        if draw.tallies.keys() >= set(table):
            for pair in {(table[0], table[-1]), (table[-1], table[0])}:
                scores[pair] += scoring.points(game)
    return {pair: fmean(own) for pair, own in scores.items()}


def _by_deal(draw: Draw) -> dict[int, dict[int, float]]:
    """Each entry's mean in the first match of every table, in the second, and so on.

    Each of those is a small tournament of its own, whichever tables share a deal.
    """
    values: dict[int, defaultdict[int, list[float]]] = {
        one: defaultdict(list) for one in draw.tallies
    }
    luck = luck_by_match(draw.plan, draw.scored_matches, values.keys())
    for number, (table, games, *_) in draw.scored_matches.items():
        if len(counted := values.keys() & table) > 1:
            by_game = list(map(draw.scoring.values, games))
            for entry in counted:
                slot = table.index(entry)
                lucky = luck[number][slot] if luck else 0
                values[entry][number % draw.plan.deals] += [game[slot] - lucky for game in by_game]
    return {entry: {at: fmean(own) for at, own in values[entry].items()} for entry in values}


def _close_by_deals(order: list[int], values: dict[int, dict[int, float]]) -> list[tuple[int, int]]:
    close = []
    for at, entry in enumerate(order):
        for other in order[at + 1 :]:
            own, theirs = values[entry], values[other]
            if not _is_level([own[deal] - theirs[deal] for deal in own if deal in theirs]):
                break  # looking at every pair would take minutes in a large final
            close.append((entry, other))
    return close


def _interval(values: Iterable[float]) -> Score:
    return mean_interval(Counter((value, 1) for value in values))


def _finite(interval: tuple[float, float]) -> tuple[float, float] | None:
    return interval if math.isfinite(interval[0]) else None


def _is_level(leads: Sequence[float]) -> bool:
    _, low, high = _interval(leads) if leads else (0, 0, 0)
    return low <= 0 <= high


def _scores(draw: Draw) -> ScoreTable:
    return draw.score_table(list(draw.tallies))


def _ranked(places: list[list[int]]) -> Iterator[tuple[int, int]]:
    rank = 1
    for equals in places:
        yield from ((entry, rank) for entry in equals)
        rank += len(equals)


def _rows(draw: Draw, places: list[list[int]], scores: ScoreTable) -> dict[int, Standing]:
    entries = {entry.id: entry for entry in draw.plan.entries}
    rows, by_deal = {}, _by_deal(draw) if draw.scored_matches else {}
    for entry, rank in _ranked(places):
        rows[entry] = Standing(entries[entry], rank)
        if (tally := draw.tallies[entry]).games:
            score, points = scores.scores[entry], tally.mean
            (mean, low, high), least, most = tally.score, 0.0, 1.0
            if by_deal:
                score *= draw.scoring.value_sign
                mean, low, high = _interval(by_deal[entry].values())
            if draw.plan.ranked_by == "score":
                least, most = -math.inf, math.inf
            shift = score - mean  # the score weighs opponents equally, and the mean weighs games
            interval = _finite((max(low + shift, least), min(high + shift, most)))
            rows[entry] = Standing(
                entries[entry],
                rank,
                score,
                tally.games,
                interval,
                mean=points.score if points else None,
            )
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
