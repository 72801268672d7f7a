"""Everybody meets everybody, all in one round.

The entries stand in a circle. A pattern of places, such as 0, 1 and 3, is moved once round it
and gives a table at each step. So all entries play equally often, with no byes, and how often
two meet depends only on the distance between them. The patterns are chosen to even that out.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, count, product

from .draw import Draw

Pattern = tuple[int, ...]

_OPENINGS_TRIED = 4


def draw_round_robin(draw: Draw) -> None:
    for index, places in enumerate(schedule(len(draw.by_lot), draw.plan.layout.slots)):
        draw.seat([draw.by_lot[place] for place in places], draw.numbers(index))


def draw_cases(draw: Draw) -> None:
    """With one side: every entry plays every case, and then perhaps every pair plays together."""
    numbers = count(1)
    for _, entry in product(range(draw.plan.deals), draw.by_lot):
        draw.seat([entry], [next(numbers)])
    for pair in combinations(draw.by_lot, 2) if draw.plan.pairs else ():
        for deal in range(draw.plan.deals):
            draw.seat(pair[:: -1 if deal % 2 else 1], [next(numbers)])


def schedule(entries: int, players: int) -> Iterator[Pattern]:
    if entries <= players:
        yield tuple(range(entries))
    elif players == 2:
        for distance in range(1, entries // 2 + 1):
            steps = distance if 2 * distance == entries else entries
            yield from ((step, (step + distance) % entries) for step in range(steps))
    else:
        for pattern in _patterns(entries, players):
            for step in range(entries):
                yield tuple((place + step) % entries for place in pattern)


@lru_cache(maxsize=16)
def _patterns(entries: int, players: int) -> tuple[Pattern, ...]:
    """Add patterns until every pair has met."""
    meetings = [0] * entries  # by distance, which is counted both ways round
    patterns = []
    while 0 in meetings[1:]:
        rarest = sorted(range(1, entries // 2 + 1), key=lambda gap: (meetings[gap], -gap))
        candidates = [_complete((0, gap), players, meetings) for gap in rarest[:_OPENINGS_TRIED]]
        patterns.append(min(candidates, key=lambda pattern: _cost(pattern, meetings)))
        for gap in _gaps(patterns[-1], entries):
            meetings[gap] += 1
    return tuple(patterns)


def _complete(pattern: Pattern, players: int, meetings: Sequence[int]) -> Pattern:
    while len(pattern) < players:
        longer = [(*pattern, place) for place in range(len(meetings)) if place not in pattern]
        pattern = min(longer, key=lambda pattern: _cost(pattern, meetings))
    return pattern


def _cost(pattern: Pattern, meetings: Sequence[int]) -> int:
    """Each further meeting of a pair costs several times the one before."""
    gaps = Counter(_gaps(pattern, len(meetings)))
    return sum(1 << 3 * (meetings[gap] + times) for gap, times in gaps.items())


def _gaps(pattern: Pattern, entries: int) -> list[int]:
    gaps = [abs(first - second) for first, second in combinations(pattern, 2)]
    return gaps + [entries - gap for gap in gaps]
