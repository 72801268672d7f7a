"""The stars, their geometry and their picture."""

from itertools import pairwise
from math import cos, pi, sin
from typing import NamedTuple

from hegemon_kit import Picture

WIDTH, HEIGHT = 13, 9
# Each has its own number of rays too, for those who cannot tell the colours apart.
COLORS = {
    "gold": ("#ffd166", 5),
    "blue": ("#6cc5ff", 4),
    "red": ("#ff7a8a", 6),
    "white": ("#f4f1ff", 8),
}


class Star(NamedTuple):
    x: int
    y: int
    color: str
    size: int


def turn(a: Star, b: Star, c: Star) -> int:
    """Its sign tells on which side of the line from a to b the star c lies."""
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)


def cross(a: Star, b: Star, c: Star, d: Star) -> bool:
    return turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0


def draw(stars: list[Star], line: list[int], ink: int, score: int) -> Picture:
    picture, joined = Picture(WIDTH, HEIGHT + 1, "#0d1330"), [stars[index] for index in line]
    for color, (css, rays) in COLORS.items():
        ends = [(a.x, a.y, b.x, b.y) for a, b in pairwise(joined) if b.color == color]
        picture.lines(ends, f"{css}30", 0.2).lines(ends, css, 0.045)
        picture.pieces([(x, y) for x, y, its, _ in joined if its == color], f"{css}30", 0.86)
        # Drawn once, out of sight, and used for each star.
        picture.shape("path", id=color, d=_outline(rays), fill=css)
    for x, y, color, size in stars:
        place = f"translate({x + 0.5} {y + 0.5})scale({0.07 + 0.11 * size:.2f})translate(9 9)"
        picture.shape("use", href=f"#{color}", transform=place)
    for x, y, _, _ in joined[-1:]:
        ring = {"r": 0.45, "fill": "none", "stroke": "white", "stroke_width": 0.04}
        picture.shape("circle", cx=x + 0.5, cy=y + 0.5, **ring)
    foot = HEIGHT + 0.05
    picture.square(0, HEIGHT + 0.1, "#182046", WIDTH, 0.9)
    picture.label(0.2, foot, f"Ink {ink}", "#b9c4ee", align="start")
    picture.square(2, foot + 0.4, "#7f8fe0", ink / 8, 0.2)
    return picture.label(WIDTH - 1.2, foot, f"Score {score}", "white", align="end")


def _outline(rays: int) -> str:
    """An SVG path of radius 1, around (-9, -9)."""
    corners = ((0.45 if step % 2 else 1, pi * step / rays) for step in range(2 * rays))
    points = (f"{far * sin(angle) - 9:.2f} {-far * cos(angle) - 9:.2f}" for far, angle in corners)
    return f"M{' '.join(points)}z"
