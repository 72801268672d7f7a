"""A bot's rating over time, laid out for an SVG chart. Places are percentages of its size.

Points are evenly spaced. They were kept often while the rating moved fast and seldom since, so
this gives a new version's first minutes as much room as a quiet month.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from hegemon.bots.models import Bot
from hegemon.ladders.models import Ladder, Rating, RatingPoint
from hegemon.ladders.scales import Scale

_MAX_POINTS = 300
_ROOM_FOR_A_LABEL = 7


class Point(NamedTuple):
    version: int
    at: datetime
    value: float
    low: float
    high: float
    games: int


class Dot(NamedTuple):
    x: float
    y: float
    point: Point


@dataclass(frozen=True)
class Stretch:
    """One version's part of the chart."""

    version: int
    start: float
    has_label: bool
    line: str
    band: str
    dots: Sequence[Dot]


@dataclass(frozen=True)
class Chart:
    stretches: Sequence[Stretch]
    ticks: Sequence[tuple[float, str]]
    first: Point
    last: Point


def points_of(
    bot: Bot, ladder: Ladder, latest: Rating | None, until: datetime | None
) -> list[Point]:
    """Oldest first, and ending at the published rating if that may be seen as it is now."""
    kept = RatingPoint.objects.filter(
        entry__ladder=ladder, entry__version__bot=bot, rank__isnull=False
    )
    if until is not None:
        kept = kept.filter(at__lt=until)
    rows = kept.order_by("-id").values_list("entry__version__number", *Point._fields[1:])
    points = [Point(*row) for row in rows[:_MAX_POINTS]][::-1]
    if latest and latest.games and ladder.rated_at and until is None:
        number = latest.entry.version.number
        if points and (points[-1].version, points[-1].games) == (number, latest.games):
            points.pop()
        points.append(
            Point(number, ladder.rated_at, latest.value, *latest.among_rivals, latest.games)
        )
    return points


def chart_of(points: Sequence[Point], scale: Scale) -> Chart | None:
    if not points:
        return None
    # The first intervals are very wide, and may run off the chart.
    lowest = min(points[-1].low, min(point.value for point in points) - scale.margin)
    highest = max(points[-1].high, max(point.value for point in points) + scale.margin)
    marks = scale.ticks(lowest, highest, beyond=True)
    bottom, top = marks[0][0], marks[-1][0]
    width = 100 / len(points)

    def y(value: float) -> float:
        return round(100 * (top - min(max(value, bottom), top)) / (top - bottom), 2)

    stretches = []
    for version, run in groupby(enumerate(points), key=lambda pair: pair[1].version):
        dots = [Dot(round((index + 0.5) * width, 2), y(point.value), point) for index, point in run]
        start, end = round(dots[0].x - width / 2, 2), round(dots[-1].x + width / 2, 2)
        path = [dots[0]._replace(x=start), *dots, dots[-1]._replace(x=end)]
        band = [f"{dot.x},{y(dot.point.high)}" for dot in path]
        band += [f"{dot.x},{y(dot.point.low)}" for dot in reversed(path)]
        line = " ".join(f"{dot.x},{dot.y}" for dot in path)
        has_label = end - start >= _ROOM_FOR_A_LABEL
        stretches.append(Stretch(version, start, has_label, line, " ".join(band), dots))
    ticks = [(y(value), label) for value, label in marks]
    return Chart(stretches, ticks, points[0], points[-1])
