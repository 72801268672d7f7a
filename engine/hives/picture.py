"""Draws the meadow. Bees, hives and flowers have names, so a reader can touch them."""

from collections import defaultdict
from math import cos, sin, tau
from typing import Any

from hegemon_kit import Picture

from .meadow import CELLS, SIZE, STEPS, Bee

GRASS, HEDGE, FOG, HONEY, DARK = "#cfe6b0", "#4c7a45", "#1d2b3a99", "#ffd23f", "#26221c"


def draw(game: Any, witness: int | None) -> Picture:
    picture, seen = Picture(SIZE, SIZE + 1, GRASS), game.seen_by(witness)
    flowers = {cell: nectar for cell, nectar in sorted(game.nectar.items()) if cell in seen}
    rows = [[flowers.get((x, y), 0) for x in range(SIZE)] for y in range(SIZE)]
    picture.heat(rows, 0, 12, (GRASS, "#f7dc6f", "#f0a24a"))
    hedges = [cell for cell in CELLS if cell not in game.ground]
    picture.pieces(hedges, HEDGE, 1.1)
    picture.pieces([(x - 0.12, y - 0.14) for x, y in hedges], "#62935a", 0.5)
    for (x, y), nectar in flowers.items():
        _draw_flower(picture, x, y, nectar)
    picture.squares(set(CELLS) - seen, FOG)
    for seat, (x, y) in enumerate(game.hives):
        layers = [(0.08, -0.4), (0.28, -0.14), (0.38, 0.12), (0.38, 0.38)]
        with picture.named(f"Seat {seat}'s hive", x, y, {"honey": game.scores[seat]}):
            picture.lines([(-half, dy, half, dy) for half, dy in layers], seat, 0.3)
            picture.line(0, 0.25, 0, 0.38, DARK, 0.28)
    _draw_bees(picture, [bee for bee in game.bees if bee.cell in seen], witness)
    for bee in game.swarm(witness):
        for name, (dx, dy) in STEPS.items():
            if (goal := (bee.cell[0] + dx, bee.cell[1] + dy)) in game.ground:
                picture.mark({"moves": {bee.id: name}}, bee.cell, goal)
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


def _draw_flower(picture: Picture, x: int, y: int, nectar: int) -> None:
    """The rich ones are pink. Three round lines through one point make six petals."""
    color, size = ("#f08fc0", 0.26) if nectar > 3 else ("white", 0.17)
    petals = [(round(size * dx, 2), round(size * dy, 2)) for dx, dy in _circle(6)[:3]]
    with picture.named(f"Flower at {x}, {y}", x, y, {"nectar": nectar}):
        picture.lines([(-dx, -dy, dx, dy) for dx, dy in petals], color, size * 0.85)
        picture.piece(0, 0, "#e8a600", size=size)


def _draw_bees(picture: Picture, bees: list[Bee], witness: int | None) -> None:
    crowds = defaultdict(list)
    for bee in bees:
        crowds[bee.cell].append(bee)
    for (x, y), crowd in crowds.items():
        spread = 0.28 if len(crowd) > 1 else 0
        for place, (bee, (dx, dy)) in enumerate(zip(crowd, _circle(len(crowd)), strict=True)):
            name = f"Seat {bee.seat}'s bee"
            # A seat is not told which of the other bees is which.
            name += f" {bee.id}" if witness in (None, bee.seat) else f" at {x}, {y}" + " " * place
            at = round(x + spread * dx, 1), round(y + spread * dy, 1)
            with picture.named(name, *at, {"load": bee.load}):
                picture.pieces([(-0.12, -0.25), (0.12, -0.25)], "#ffffffe0", 0.3)
                picture.line(-0.1, 0, 0.1, 0, DARK, 0.48).line(-0.1, 0, 0.1, 0, bee.seat, 0.4)
                picture.line(0, -0.17, 0, 0.17, DARK, 0.08)
                if bee.load:
                    picture.piece(0, 0.3, DARK, size=0.32).piece(0, 0.3, HONEY, size=0.26)


def _circle(points: int) -> list[tuple[float, float]]:
    return [(cos(tau * point / points), sin(tau * point / points)) for point in range(points)]
