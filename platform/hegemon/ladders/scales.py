"""How a ladder's ratings are written and drawn: as Elo, as scores, or as shares of the best."""

import math
from typing import NamedTuple

from hegemon_kit.sides import RankedBy
from hegemon_kit.statistics import in_figures

_TITLES = {"wins": "Elo", "score": "Score", "relative": "Relative score"}
_MOST_TICKS = 5
_LEAST_ELO = 40


class Scale(NamedTuple):
    ranked_by: RankedBy = "wins"
    largest: float = 0
    """The size of its largest score. It sets the decimals, so that a column has them alike."""

    @property
    def title(self) -> str:
        return _TITLES[self.ranked_by]

    def rating(self, value: float, sign: str = "") -> str:
        if self.ranked_by == "score":
            return self.points(value, sign)
        return f"{value:{sign}z.0f}" if self.ranked_by == "wins" else f"{value:{sign}z.1%}"

    def points(self, value: float, sign: str = "") -> str:
        if not self.largest:
            return in_figures(value, sign)
        return f"{value:{sign}z,.{max(0, 3 - math.floor(math.log10(self.largest)))}f}"

    @property
    def margin(self) -> float:
        """A gap that is small, but that a chart should have room for."""
        return {"wins": _LEAST_ELO, "relative": 0.01}.get(self.ranked_by, self.largest / 500 or 1)

    def ticks(self, low: float, high: float, *, beyond: bool = False) -> list[tuple[float, str]]:
        """Round values between the two, or just `beyond` them, with their labels."""
        unit = 10.0 ** math.floor(math.log10((high - low) / _MOST_TICKS))
        step = next(unit * n for n in (1, 2, 5, 10, 20) if high - low <= unit * n * _MOST_TICKS)
        first, last = (math.floor, math.ceil) if beyond else (math.ceil, math.floor)
        values = [n * step for n in range(first(low / step), last(high / step) + 1)]
        if self.ranked_by == "relative":
            return [(value, f"{100 * value:g}%") for value in values]
        return [(value, f"{value:.10g}") for value in values]
