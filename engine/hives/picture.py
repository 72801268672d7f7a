"""Draws the meadow. Things of one colour are drawn together, which keeps a picture small."""

from collections import defaultdict
from math import cos, sin, tau
from typing import Any

from hegemon_kit import Picture

from .meadow import CELLS, SIZE, Bee, Cell

GRASS, HEDGE, FOG, HONEY, DARK = "#cfe6b0", "#4c7a45", "#1d2b3a99", "#ffd23f", "#26221c"


def draw(game: Any, seen: frozenset[Cell]) -> Picture:
    picture = Picture(SIZE, SIZE + 1, GRASS)
    hedges = [cell for cell in CELLS if cell not in game.ground]
    picture.pieces(hedges, HEDGE, 1.1)
    picture.pieces([(x - 0.12, y - 0.14) for x, y in hedges], "#62935a", 0.5)
    _draw_flowers(picture, {cell: nectar for cell, nectar in game.nectar.items() if cell in seen})
    picture.squares(set(CELLS) - seen, FOG)
    for seat, (x, y) in enumerate(game.hives):
        layers = [(0.08, -0.4), (0.28, -0.14), (0.38, 0.12), (0.38, 0.38)]
        picture.lines([(x - half, y + dy, x + half, y + dy) for half, dy in layers], seat, 0.3)
        picture.line(x, y + 0.25, x, y + 0.38, DARK, 0.28)
    _draw_bees(picture, [bee for bee in game.bees if bee.cell in seen], seen)
    for bee in game.stung:
        if bee.cell in seen:
            x, y = bee.cell
            cross = [(x - 0.3, y - dy, x + 0.3, y + dy) for dy in (0.3, -0.3)]
            picture.lines(cross, "white", 0.24).lines(cross, bee.seat, 0.13)

    picture.square(0, SIZE, DARK, SIZE, 1)
    for seat, score in enumerate(game.scores):
        picture.piece(seat * 2.5, SIZE, seat, size=0.55)
        picture.label(seat * 2.5 + 0.8, SIZE, score, "white", 0.55, "start")
    progress = f"{game.round} / {game.options['rounds']}"
    return picture.label(SIZE - 1.1, SIZE, progress, "#c9bfa8", 0.45, "end")


def _draw_flowers(picture: Picture, flowers: dict[Cell, int]) -> None:
    """The rich ones are pink. Three round lines through one point make six petals."""
    for color, size, is_rich in (("white", 0.17, False), ("#f08fc0", 0.26, True)):
        cells = sorted(cell for cell, nectar in flowers.items() if (nectar > 3) == is_rich)
        petals = [(round(size * dx, 2), round(size * dy, 2)) for dx, dy in _circle(6)[:3]]
        ends = [(x - dx, y - dy, x + dx, y + dy) for x, y in cells for dx, dy in petals]
        picture.lines(ends, color, size * 0.85).pieces(cells, "#e8a600", size)


def _draw_bees(picture: Picture, bees: list[Bee], seen: frozenset[Cell]) -> None:
    crowds = defaultdict(list)
    for bee in bees:
        crowds[bee.cell].append(bee)
    placed = []
    for (x, y), crowd in crowds.items():
        spread = 0.28 if len(crowd) > 1 else 0
        for bee, (dx, dy) in zip(crowd, _circle(len(crowd)), strict=True):
            placed.append((bee, round(x + spread * dx, 1), round(y + spread * dy, 1)))

    seats = sorted({bee.seat for bee in bees})
    for seat in seats:
        flown = [bee for bee in bees if bee.seat == seat and bee.came_from in seen]
        picture.lines([(*bee.came_from, *bee.cell) for bee in flown], seat, 0.05)
    wings = [(x + dx, y - 0.25) for _, x, y in placed for dx in (-0.12, 0.12)]
    picture.pieces(wings, "#ffffffe0", 0.3)
    picture.lines([(x - 0.1, y, x + 0.1, y) for _, x, y in placed], DARK, 0.48)
    for seat in seats:
        bodies = [(x - 0.1, y, x + 0.1, y) for bee, x, y in placed if bee.seat == seat]
        picture.lines(bodies, seat, 0.4)
    picture.lines([(x, y - 0.17, x, y + 0.17) for _, x, y in placed], DARK, 0.08)
    loads = [(x, y + 0.3) for bee, x, y in placed if bee.load]
    picture.pieces(loads, DARK, 0.32).pieces(loads, HONEY, 0.26)


def _circle(points: int) -> list[tuple[float, float]]:
    return [(cos(tau * point / points), sin(tau * point / points)) for point in range(points)]
