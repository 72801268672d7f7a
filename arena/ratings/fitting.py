"""Which fit serves which ladder."""

from collections.abc import Iterable, Sequence
from typing import Any

from hegemon_kit.sides import Shape

from .cases import CaseFit
from .fit import Fit
from .margins import MarginFit
from .records import Entrant
from .table import Ratings


def fit_for(
    shape: Shape,
    entrants: Iterable[Entrant],
    version_rows: Iterable[Sequence[int]],
    rows: Iterable[Sequence[Any]],
) -> Ratings:
    """`rows` are the kind that this shape keeps: `PairRow`s, `MarginRow`s or `CaseRow`s."""
    if shape.ranked_by == "wins":
        return Fit(entrants, version_rows, rows)
    return (MarginFit if shape.sides[1:] else CaseFit)(entrants, version_rows, rows, shape)
