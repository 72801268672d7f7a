"""Games to find the true order of 30 bots, against classic Elo and OpenSkill.

python -m benchmarks.ratings [--seeds 1000] [--spreads 100 200 400]    (needs the `bench` extra)

A figure is the games played when Kendall's tau with the true order, averaged over the seeds, first
reaches 0.9. The others get their best setting for each field: K from 0.25 to 32, and the default or
tau=0. OpenSkill's update is done on arrays, and checked against the package in each run.
"""

import argparse
from itertools import count

import numpy as np

from arena.ratings.bradley_terry import Floats

from .ratings_baselines import best_elo, best_openskill
from .ratings_simulation import (
    GAMES_BETWEEN_FITS,
    SPREADS,
    SimulatedLadder,
    kendall_tau,
    true_ratings,
)
from .ratios import print_head

TAU = 0.9


def our_games_to_reach(tau: float, truth: Floats) -> int:
    """The mean number of games that the ladders had played when their mean tau got there."""
    ladders = [SimulatedLadder(field.tolist(), seed) for seed, field in enumerate(truth)]
    ratings = np.zeros_like(truth)
    games = count(GAMES_BETWEEN_FITS, GAMES_BETWEEN_FITS)
    while kendall_tau(truth, ratings).mean() < tau:
        target = next(games)
        for ladder, row in zip(ladders, ratings, strict=True):
            if ladder.games < target:
                row[:] = [rating.elo for rating in ladder.tick().ratings.values()]
    return round(sum(ladder.games for ladder in ladders) / len(ladders))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--spreads", type=int, nargs="+", default=SPREADS)
    options = parser.parse_args()
    print_head("Spread", "Hegemon", "Elo", "OpenSkill", "Share of Elo's", "Share of OpenSkill's")
    for spread in options.spreads:
        truth = np.array([true_ratings(seed, spread) for seed in range(options.seeds)])
        k_factor, elo = best_elo(TAU, truth)
        setting, openskill = best_openskill(TAU, truth)
        ours = our_games_to_reach(TAU, truth)
        print(
            f"| {spread} | {ours:,} | {elo:,} ({k_factor}) | {openskill:,} ({setting}) "
            f"| {ours / elo:.1%} | {ours / openskill:.1%} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
