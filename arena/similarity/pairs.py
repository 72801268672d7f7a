"""Both measures together: which pairs deserve a look."""

import math
from collections.abc import Iterator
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


def likest_first(
    code: NDArray[np.float64], play: NDArray[np.float64] | None = None
) -> Iterator[Pair]:
    """Every pair, with its entries by their place. They are made as they are read."""
    if len(code) < 2:
        return
    a, b = (places.astype(np.int32) for places in np.triu_indices(len(code), 1))
    by_code = code[a, b].round(3)
    by_play = np.full_like(by_code, np.nan) if play is None else play[a, b].round(3)
    is_flagged = (by_code >= CODE_ALARM) | (by_play >= PLAY_ALARM)
    order = np.lexsort((-by_code - np.nan_to_num(by_play), ~is_flagged))
    for some in np.array_split(order, 1 + len(order) // 10_000):
        columns = (column[some].tolist() for column in (a, b, by_code, by_play))
        for *first, played in zip(*columns, strict=True):
            yield Pair(*first, None if math.isnan(played) else played)  # type: ignore[call-arg]


def worth_showing(pairs: Iterator[Pair], unflagged: int) -> tuple[list[Pair], int]:
    """Those that are flagged and so many more, and the number that are flagged."""
    shown, flagged = list[Pair](), 0
    for pair in pairs:
        flagged += pair.flagged
        if len(shown) >= flagged + unflagged:
            break
        shown.append(pair)
    return shown, flagged
