"""Everybody meets everybody, or plays the same cases, all in one round."""

from itertools import combinations, count, product

from .draw import Draw
from .schedule import schedule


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
