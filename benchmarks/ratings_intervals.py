"""How often the published 95% intervals hold the true rating, relative to the anchor's.

python -m benchmarks.ratings_intervals [--seeds 300] [--large]
"""

import argparse
from typing import NamedTuple

import numpy as np

from arena.ratings.records import Entrant
from hegemon_kit.statistics import ANCHOR_ELO

from .ratings_simulation import BOTS, SPREADS, SimulatedLadder, true_ratings
from .ratios import print_head

FITS = 40


class Setting(NamedTuple):
    players: int
    spread: int
    bots: int = BOTS
    games: int = 6000
    house: bool = False
    """House bots may fill several slots of a table."""


SETTINGS = [
    *(Setting(2, spread) for spread in SPREADS),
    Setting(3, 200),
    Setting(4, 200),
    Setting(6, 200),
    Setting(8, 200),
    Setting(4, 200, bots=4, games=1000, house=True),
]
LARGE = Setting(2, 200, bots=1000, games=100_000)


def coverage(setting: Setting, seed: int) -> tuple[float, float]:
    """The share of one ladder's intervals that hold the truth, and their mean half-width."""
    truth = true_ratings(seed, setting.spread, setting.bots)
    entrants = [
        Entrant(bot, bot, f"bot {bot}", None if setting.house else bot, anchor=bot == 0)
        for bot in range(setting.bots)
    ]
    ladder = SimulatedLadder(truth.tolist(), seed, setting.players, entrants)
    while ladder.games < setting.games:
        fit = ladder.tick(min(setting.games // FITS, setting.games - ladder.games))
    low, high = np.array([(rating.low, rating.high) for rating in fit.ratings.values()])[1:].T
    wanted = truth[1:] - truth[0] + ANCHOR_ELO
    return float(((low <= wanted) & (wanted <= high)).mean()), float((high - low).mean() / 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=300, help="fewer are used for 1,000 bots")
    parser.add_argument("--large", action="store_true", help="add a ladder of 1,000 bots")
    options = parser.parse_args()
    most_seeds = options.seeds
    print_head("Players", "Bots", "Spread", "Games", "Seeds", "Covered", "Mean interval")
    for setting in [*SETTINGS, *[LARGE] * options.large]:
        seeds = max(min(most_seeds, most_seeds * BOTS // setting.bots), 2)
        covered, margins = np.array([coverage(setting, seed) for seed in range(seeds)]).T
        error = covered.std(ddof=1) / seeds**0.5
        print(
            f"| {setting.players} | {setting.bots:,}{' house' * setting.house} | {setting.spread} "
            f"| {setting.games:,} | {seeds} | {covered.mean():.1%} ± {error:.1%} "
            f"| ±{margins.mean():.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
