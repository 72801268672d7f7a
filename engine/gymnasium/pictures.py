"""An episode to watch. Gymnasium's own pictures need pygame, and are far too large for a replay."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from math import cos, sin
from typing import Any

from hegemon_kit.drawing import Picture

_MAX_BARS = 32
_INK = "#26221c"
_LETTER = re.compile(r"((?:\x1b\[[\d;]*m)*)([^\x1b])")
_MARKED = re.compile(r"\x1b\[(?:[\d;]*;)?[34]([1-7])")
_COLORS = dict(zip("1234567", (2, 3, 1, 4, 5, 0, 7), strict=True))  # a terminal's, as the seats'


def picture_of(environment: Any, observation: Any) -> str:
    world = environment.unwrapped
    if draw := _SCENES.get(world.spec.name):
        return str(draw(*observation))
    if "ansi" in world.metadata.get("render_modes", ()):
        world.render_mode = "ansi"
        try:
            with suppress(Exception):  # not every environment can change its mode
                return str(_terminal(world.render()))
        finally:
            world.render_mode = None
    return str(_bars(list(islice(_numbers(observation), _MAX_BARS))))


def _cart_pole(x: float, speed: float, angle: float, turning: float) -> Picture:
    x = 2.5 + x
    picture = Picture(6, 3).line(0, 2, 5, 2, _INK, 0.03).square(x + 0.15, 2.3, 0, 0.7, 0.35)
    return picture.line(x, 1.85, x + 1.6 * sin(angle), 1.85 - 1.6 * cos(angle), 1, 0.12)


def _pendulum(up: float, across: float, turning: float) -> Picture:
    picture = Picture(4, 4).line(1.5, 1.5, 1.5 - 1.6 * across, 1.5 - 1.6 * up, 1, 0.25)
    return picture.piece(1.5, 1.5, 0, size=0.3)


def _acrobot(cos1: float, sin1: float, cos2: float, sin2: float, *speeds: float) -> Picture:
    x, y = 2 + sin1, 2 + cos1
    tip = x + sin1 * cos2 + cos1 * sin2, y + cos1 * cos2 - sin1 * sin2
    picture = Picture(5, 5).line(0, 1, 4, 1, _INK, 0.03)
    return picture.line(2, 2, x, y, 0, 0.2).line(x, y, *tip, 1, 0.2)


def _mountain_car(position: float, speed: float) -> Picture:
    def place(at: float) -> tuple[float, float]:
        return 3 * (at + 1.2), 1.5 - sin(3 * at)

    hill = [place(step / 10 - 1.2) for step in range(19)]
    picture = Picture(6.4, 3.6).lines([(*a, *b) for a, b in pairwise(hill)], _INK)
    (goal, top), (x, y) = place(0.5), place(position)
    return picture.line(goal, top, goal, top - 0.6, 1).piece(x, y - 0.25, 0, size=0.45)


def _terminal(text: str) -> Picture:
    rows = [_LETTER.findall(row) for row in text.strip("\n").splitlines()]
    picture = Picture(0.5 * max(map(len, rows)) + 1, 0.8 * len(rows) + 0.4)
    for y, row in enumerate(rows):
        for x, (codes, letter) in enumerate(row):
            if colors := _MARKED.findall(codes):
                picture.square(0.5 * x + 0.5, 0.8 * y + 0.15, _COLORS[colors[-1]], 0.5, 0.75)
            if letter.strip():
                picture.label(0.5 * x + 0.25, 0.8 * y, letter, "white" if colors else _INK, 0.6)
    return picture


def _bars(numbers: list[float]) -> Picture:
    picture = Picture(8, 0.5 * max(len(numbers), 4) + 0.5)
    for row, number in enumerate(numbers):
        length = 2.5 * number / (1 + abs(number))
        picture.square(5 + min(0, length), 0.5 * row + 0.3, int(number < 0), abs(length), 0.35)
        picture.label(0, 0.5 * row, f"{row}: {number:.3g}", _INK, 0.3, "start")
    return picture


def _numbers(value: Any) -> Iterator[float]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _numbers(item)
    elif isinstance(value, int | float):
        yield value


_SCENES: dict[str, Callable[..., Picture]] = {
    "Acrobot": _acrobot,
    "CartPole": _cart_pole,
    "MountainCar": _mountain_car,
    "MountainCarContinuous": _mountain_car,
    "Pendulum": _pendulum,
}
