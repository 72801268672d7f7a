"""Ratings and their intervals, placed on one axis for drawing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from hegemon.ladders.models import Rating

_MAX_TICKS = 5
_STEPS = (10, 20, 50, 100, 200, 500, 1000)


class Tick(NamedTuple):
    value: int
    at: float


class Bar(NamedTuple):
    """In percent of the axis."""

    low: float
    value: float
    high: float


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def spanning(cls, ratings: Sequence[Rating]) -> Self:
        """A newcomer's or a far anchor's interval runs off the ends, not to squeeze the others."""
        established = [rating for rating in ratings if not rating.provisional] or ratings
        ends = [
            end for rating in established if not rating.is_anchor for end in rating.among_rivals
        ]
        ends += [rating.value for rating in ratings]
        low, high = min(ends, default=0), max(ends, default=0)
        margin = max(10, (high - low) / 30)
        return cls(low - margin, high + margin)

    def bar(self, rating: Rating) -> Bar:
        low, high = rating.among_rivals
        return Bar(self._place(low), self._place(rating.value), self._place(high))

    @property
    def ticks(self) -> list[Tick]:
        span = self.high - self.low
        step = next((step for step in _STEPS if span / step <= _MAX_TICKS), _STEPS[-1])
        marks = range(math.ceil(self.low / step) * step, math.ceil(self.high), step)
        return [Tick(value, self._place(value)) for value in marks]

    def _place(self, value: float) -> float:
        return round(100 * min(1, max(0, (value - self.low) / (self.high - self.low))), 1)
