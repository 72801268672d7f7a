"""Measuring side by side, and printing the outcome."""

import platform
import statistics
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from arena.cores import available_cores


class Ratio(NamedTuple):
    what: str
    ours: float
    against: str
    theirs: float
    target: float | None = None

    def __str__(self) -> str:
        ratio = self.ours / self.theirs
        target = "" if self.target is None else f"{self.target:g}"
        if self.target is not None and ratio < self.target:
            target += ", missed"
        cells = self.what, _figure(self.ours), self.against, _figure(self.theirs), f"{ratio:.2f}"
        return row(*cells, target)


def per_second(work: Callable[[], int], clock: Callable[[], float], at_least: float) -> float:
    """Repeat the work, which says how much it did, until the clock has run for so long."""
    done, started = 0, clock()
    while (seconds := clock() - started) < at_least:
        done += work()
    return done / seconds


def take_turns(measures: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """The median of each. They alternate, so that a change in load touches all alike."""
    figures: dict[str, list[float]] = {name: [] for name in measures}
    for _ in range(rounds):
        for name, measure in measures.items():
            figures[name].append(measure())
    return {name: statistics.median(values) for name, values in figures.items()}


def print_ratios(ratios: Iterable[Ratio]) -> None:
    print(f"{available_cores()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print_head("What, a second", "Ours", "Against", "Theirs", "Ratio", "Target")
    for ratio in ratios:
        print(ratio, flush=True)


def print_head(*titles: str) -> None:
    print(row(*titles))
    print("|---" * len(titles) + "|", flush=True)


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def _figure(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.12g}"
