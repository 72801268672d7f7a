"""Ratings and their intervals, placed on one axis for drawing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from hegemon.ladders.models import Rating
from hegemon.ladders.scales import Scale


class Tick(NamedTuple):
    label: str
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
    scale: Scale

    @classmethod
    def spanning(cls, ratings: Sequence[Rating]) -> Self:
        """A newcomer's or a far anchor's interval runs off the ends, not to squeeze the others."""
        established = [rating for rating in ratings if not rating.provisional] or ratings
        ends = [
            end for rating in established if not rating.is_anchor for end in rating.among_rivals
        ]
        ends += [rating.value for rating in ratings]
        low, high = min(ends, default=0), max(ends, default=0)
        scale = ratings[0].ladder.scale if ratings else Scale()
        margin = max(scale.margin / 4, (high - low) / 30)
        return cls(low - margin, high + margin, scale)

    def bar(self, rating: Rating) -> Bar:
        low, high = rating.among_rivals
        return Bar(self._place(low), self._place(rating.value), self._place(high))

    @property
    def ticks(self) -> list[Tick]:
        return [Tick(label, self._place(at)) for at, label in self.scale.ticks(self.low, self.high)]

    def _place(self, value: float) -> float:
        return round(100 * min(1, max(0, (value - self.low) / (self.high - self.low))), 1)
