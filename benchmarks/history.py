"""What must not slow down as games pile up: `python -m benchmarks.history`.

Two sites on SQLite take turns, and one has ten times the games.
"""

import json
from collections.abc import Iterator
from statistics import median

from .ratios import Ratio, print_ratios
from .site_speed import site_of

BOTS = 20
GAMES = 10_000
ROUNDS = 3


def ratios() -> Iterator[Ratio]:
    with site_of(BOTS) as small, site_of(BOTS) as large:
        for site, games in ((small, GAMES), (large, 10 * GAMES)):
            site.call("benchmarks.history_inside.fill", games)
        rounds = [
            [json.loads(site.call("benchmarks.history_inside.measure").stdout) for site in sites]
            for sites in [(large, small)] * ROUNDS
        ]
    for what in rounds[0][0]:
        ours, theirs = (median(each[what] for each in site) for site in zip(*rounds, strict=True))
        yield Ratio(f"{what}, at {10 * GAMES:,} games", ours, f"at {GAMES:,}", theirs, 0.5)


if __name__ == "__main__":
    print_ratios(ratios())
