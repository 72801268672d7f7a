"""How often the published 95% intervals hold the truth: among rivals, and from the anchor.

python -m benchmarks.ratings_intervals [--seeds 300] [--large]

Among rivals, the truth is a bot's true gap to the mean of those that it played, each weighted by
the information of their games. "Misled" is the share of all pairs of bots whose intervals among
rivals do not overlap, and yet show them in the wrong order.
"""

import argparse
import math
from typing import NamedTuple

import numpy as np

from arena.ratings.active_entrants import information
from arena.ratings.records import Entrant
from hegemon_kit.statistics import ANCHOR_ELO, ELO_PER_LOG_ODDS

from .ratings_simulation import BOTS, SPREADS, SimulatedLadder, true_ratings
from .ratios import print_head, row

FITS = 40


class Setting(NamedTuple):
    players: int
    spread: int
    bots: int = BOTS
    games: int = 6000
    house: bool = False
    """House bots may fill several slots of a table."""
    truth: tuple[int, ...] = ()
    """In place of a random field."""


FAR_ANCHOR = Setting(2, 0, bots=5, games=2600, truth=(0, 1200, 1400, 1600, 1800))
SETTINGS = [
    FAR_ANCHOR,
    *(Setting(2, spread) for spread in SPREADS),
    Setting(3, 200),
    Setting(4, 200),
    Setting(6, 200),
    Setting(8, 200),
    Setting(4, 200, bots=4, games=1000, house=True),
]
LARGE = Setting(2, 200, bots=1000, games=100_000)


class Coverage(NamedTuple):
    """Of one ladder's intervals, but for the anchor's own."""

    among_rivals: float
    margin_among_rivals: float
    misled: float
    from_anchor: float
    margin_from_anchor: float


def coverage(setting: Setting, seed: int) -> Coverage:
    truth = np.array(setting.truth or true_ratings(seed, setting.spread, setting.bots), float)
    entrants = [
        Entrant(bot, bot, f"bot {bot}", None if setting.house else bot, anchor=bot == 0)
        for bot in range(setting.bots)
    ]
    ladder = SimulatedLadder(truth.tolist(), seed, setting.players, entrants)
    while ladder.games < setting.games:
        fit = ladder.tick(min(setting.games // FITS, setting.games - ladder.games))
    figures = [(*r[:3], r.estimate.among_rivals[1] - r.value) for r in fit.ratings.values()]
    elo, low, high, margin = np.array(figures).T
    weights = np.zeros((setting.bots, setting.bots))
    for first, second, stake, *_ in ladder.totals.pair_rows():
        weights[first, second] = weights[second, first] = stake
    gaps = elo[:, None] - elo
    weights *= information(gaps / ELO_PER_LOG_ODDS)
    errors = elo - truth
    among_rivals = np.abs(errors - weights @ errors / weights.sum(axis=1)) <= margin
    misled = (gaps > margin[:, None] + margin) & (truth[:, None] < truth)
    wanted = truth - truth[0] + ANCHOR_ELO
    return Coverage(
        among_rivals[1:].mean(),
        margin[1:].mean(),
        misled.sum() / math.comb(setting.bots, 2),
        ((low <= wanted) & (wanted <= high))[1:].mean(),
        (high - low)[1:].mean() / 2,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=300, help="fewer are used for 1,000 bots")
    parser.add_argument("--large", action="store_true", help="add a ladder of 1,000 bots")
    options = parser.parse_args()
    most_seeds = options.seeds
    print_head("Players", "Bots", "Spread", "Games", "Among rivals", "Misled", "From the anchor")
    for setting in [*SETTINGS, *[LARGE] * options.large]:
        seeds = max(min(most_seeds, most_seeds * BOTS // setting.bots), 2)
        mean = Coverage(*np.mean([coverage(setting, seed) for seed in range(seeds)], axis=0))
        cells = (
            f"{mean.among_rivals:.1%}, ±{mean.margin_among_rivals:.0f}",
            f"{mean.misled:.2%}",
            f"{mean.from_anchor:.1%}, ±{mean.margin_from_anchor:.0f}",
        )
        bots, spread = f"{setting.bots:,}{' house' * setting.house}", setting.spread or "fixed"
        print(row(setting.players, bots, spread, f"{setting.games:,}", *cells), flush=True)


if __name__ == "__main__":
    main()
