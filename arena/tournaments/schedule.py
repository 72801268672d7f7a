"""The tables of a round robin.

The entries stand in a circle. A pattern of places, such as 0, 1 and 3, is moved once round it
and gives a table at each step. So all entries play equally often, with no byes, and how often
two meet depends only on the distance between them. The patterns are chosen to even that out.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from itertools import combinations
from operator import or_

Pattern = tuple[int, ...]

_OPENINGS_TRIED = 4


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
def deal_sets(entries: int, players: int) -> tuple[int, ...]:
    """For each table in turn, the first set of deals that is new to all of its entries."""
    had, sets = [0] * entries, []  # a bit for each set
    for table in schedule(entries, players):
        taken = reduce(or_, (had[place] for place in table))
        first_free = ~taken & (taken + 1)
        sets.append(first_free.bit_length() - 1)
        for place in table:
            had[place] |= first_free
    return tuple(sets)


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
