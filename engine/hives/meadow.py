"""The map and its bees. The map looks the same after a quarter turn, so no corner is best."""

from dataclasses import dataclass
from functools import cache
from random import Random

Cell = tuple[int, int]

SIZE = 15
CELLS = [(x, y) for y in range(SIZE) for x in range(SIZE)]
STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}
MIDDLE = (SIZE // 2, SIZE // 2)


@dataclass
class Bee:
    id: str
    seat: int
    cell: Cell
    load: int = 0


def in_every_quarter(cell: Cell) -> list[Cell]:
    (x, y), last = cell, SIZE - 1
    return [(x, y), (last - y, x), (last - x, last - y), (y, last - x)]


CORNERS = in_every_quarter((2, 2))


def distance(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


@cache
def around(cell: Cell, steps: int) -> frozenset[Cell]:
    return frozenset(other for other in CELLS if distance(cell, other) <= steps)


def open_cells(random: Random) -> frozenset[Cell]:
    """All but the hedges. There is a way from any of them to any other."""
    while True:
        cells = set(CELLS)
        for _ in range(3):
            (x, y), (dx, dy) = random.choice(CELLS), random.choice([(1, 0), (0, 1)])
            for step in range(3):
                cells -= set(in_every_quarter((x + step * dx, y + step * dy)))
        if cells >= around(CORNERS[0], 1) and _is_connected(cells):
            return frozenset(cells)


def _is_connected(cells: set[Cell]) -> bool:
    reached, edge = set[Cell](), {CORNERS[0]}
    while edge:
        reached |= edge
        edge = {near for cell in edge for near in around(cell, 1)} & cells - reached
    return reached == cells
