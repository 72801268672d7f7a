"""Both measures together: which pairs deserve a look."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# docs/performance.md gives the hits and the false alarms at these levels.
CODE_ALARM = 0.3
PLAY_ALARM = 0.9

CAUTION = (
    "These are leads, not proof. Honest work can be alike: from a lecture, a shared library or "
    "the same algorithm. Read the code, and ask the students."
)


class Pair(NamedTuple):
    a: int
    b: int
    code: float
    play: float | None
    """None if either bot was not run, or gave no answer."""

    @property
    def flagged(self) -> bool:
        return self.code >= CODE_ALARM or (self.play or 0) >= PLAY_ALARM


def least_for_handout(entries: int) -> float:
    """What this many entries have in common was handed out, and counts for nothing."""
    return max(11, entries / 3)


def likest_first(code: NDArray[np.float64], play: NDArray[np.float64] | None = None) -> list[Pair]:
    """Every pair, with its entries by their place."""
    if len(code) < 2:
        return []
    by_code = code.round(3).tolist()
    by_play = (np.full_like(code, np.nan) if play is None else play).round(3).tolist()
    pairs = (
        Pair(a, b, by_code[a][b], None if math.isnan(by_play[a][b]) else by_play[a][b])
        for a, b in combinations(range(len(code)), 2)
    )
    return sorted(pairs, key=lambda pair: (not pair.flagged, -pair.code - (pair.play or 0)))
