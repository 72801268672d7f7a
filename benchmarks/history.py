"""What must not slow down as games pile up: `python -m benchmarks.history`.

Two sites on SQLite take turns, and one has ten times the games.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from subprocess import PIPE, Popen

from tests.site import ROOT

from .ratios import Ratio, print_ratios, take_turns
from .site_speed import site_of

BOTS = 20
GAMES = 10_000
ROUNDS = 15
MEASURES = {
    "tables": "Tournament tables",
    "filtered_lists": "Lists by a filter that matches nothing",
    "frozen_lists": "Lists of a frozen ladder",
}


@contextmanager
def _site_with(games: int) -> Iterator[Callable[[str], float]]:
    """Gives a function that asks a process inside the site for one measurement."""

    def ask(measure: str) -> float:
        print(measure, file=inside.stdin, flush=True)
        assert inside.stdout
        return float(inside.stdout.readline())

    code = f"from benchmarks.history_inside import serve; serve({games})"
    command = [sys.executable, "manage.py", "shell", "-v0", "-c", code]
    with (
        site_of(BOTS) as site,
        Popen(
            command, cwd=ROOT, env=site.environment, stdin=PIPE, stdout=PIPE, text=True
        ) as inside,
    ):
        yield ask


def ratios() -> Iterator[Ratio]:
    with _site_with(10 * GAMES) as large, _site_with(GAMES) as small:
        for name, what in MEASURES.items():
            rate = take_turns(
                {"large": partial(large, name), "small": partial(small, name)}, ROUNDS
            )
            title = f"{what}, at {10 * GAMES:,} games"
            yield Ratio(title, rate["large"], f"at {GAMES:,}", rate["small"], 0.5)


if __name__ == "__main__":
    print_ratios(ratios())
