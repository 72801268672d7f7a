"""Each round seats entries with their neighbours in the standings, avoiding rematches."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, permutations

from .cross_table import ScoreTable
from .draw import Draw
from .plan import Plan, tables_in_a_round

TIE_BREAKS = (ScoreTable.buchholz, ScoreTable.head_to_head)

Meetings = Counter[tuple[int, int]]


def swiss_rounds(plan: Plan) -> int:
    """By default two more than a knockout would take, but no more than a round robin."""
    entries = len(plan.entries)
    return plan.rounds or min((entries - 1).bit_length() + 2, entries - 1 + entries % 2)


def draw_rounds(draw: Draw) -> Iterator[None]:
    """Each step draws as far as the results allow."""
    plan = draw.plan
    meetings: Meetings = Counter()
    for number in range(1, swiss_rounds(plan) + 1):
        draw.begin_round(number)
        tally = draw.score_table(draw.remaining(after_round=number - 1))
        order = list(chain.from_iterable(tally.places(TIE_BREAKS)))
        if plan.layout.slots == 2 and len(order) % 2:
            rests = Counter(chain.from_iterable(draw.byes.values()))
            draw.byes[number] = [min(reversed(order), key=rests.__getitem__)]
            order.remove(draw.byes[number][0])

        tables = _split_into_tables(order, plan.layout.slots)
        _avoid_rematches(tables, meetings)
        first = (number - 1) * tables_in_a_round(len(plan.entries), plan.layout.slots)
        for index, table in enumerate(tables, first):
            draw.seat(table, draw.numbers(index))
            meetings.update(permutations(table, 2))
        while draw.awaited:
            yield


def _split_into_tables(order: list[int], players: int) -> list[list[int]]:
    """Into tables as equal as can be, the short ones last."""
    count = tables_in_a_round(len(order), players)
    waiting = iter(order)
    return [list(islice(waiting, len(order[index::count]))) for index in range(count)]


def _avoid_rematches(tables: list[list[int]], meetings: Meetings) -> None:
    """Swap entries between tables, the nearest first, for as long as that lessens rematches."""
    seats = [(table, place) for table in tables for place in range(len(table))]

    def rematches(entry: int, table: list[int], place: int) -> int:
        return sum(meetings[entry, other] for other in table if other != table[place])

    def swap(position: int) -> bool:
        here, place = seats[position]
        if not (before := rematches(here[place], here, place)):
            return False
        for near in sorted(range(len(seats)), key=lambda near: (abs(near - position), -near)):
            there, spot = seats[near]
            after = rematches(here[place], there, spot) + rematches(there[spot], here, place)
            if there is not here and after < before + rematches(there[spot], there, spot):
                here[place], there[spot] = there[spot], here[place]
                return True
        return False

    # Bottom up within a table, so that it is the weaker entry that moves down.
    positions = sorted(range(len(seats)), key=lambda at: (at - seats[at][1], -at))
    while sum(map(swap, positions)):
        pass
