"""Train master's network for one table size by self-play, and overwrite its weights file."""

import argparse
import gzip
import time
from collections import deque

import numpy as np

from arena.house.master.master_bot.network import weights_file

from .learner import Learner
from .simulator import Array, Simulator

NEW_A_ROUND = 8192
"""Positions."""
REMEMBERED_ROUNDS = 16
UPDATES_A_ROUND = 12
BATCH = 2048


def train(
    simulator: Simulator, learner: Learner, rounds: int, rate: float, random: np.random.Generator
) -> None:
    memory: deque[tuple[Array, Array]] = deque(maxlen=REMEMBERED_ROUNDS)
    played = 0
    for done in range(rounds):
        seed = int(random.integers(2**31))
        levels, targets, games = simulator.self_play(learner.weights(), seed, NEW_A_ROUND)
        memory.append((levels, targets))
        levels, targets = map(np.concatenate, zip(*memory, strict=True))
        for batch in random.integers(len(targets), size=(UPDATES_A_ROUND, BATCH)):
            error = learner.learn(levels[batch], targets[batch], rate * (1 - 0.95 * done / rounds))
        played += games
        if (rounds - 1 - done) % 25 == 0:
            weights_file(simulator.players).write_bytes(gzip.compress(learner.weights(), mtime=0))
            print(
                f"round {done + 1}: {played} games, {time.process_time():.0f} s, error {error:.4f}",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, choices=(2, 3, 4), required=True)
    parser.add_argument("--rounds", type=int, required=True, help=f"of {NEW_A_ROUND} positions")
    parser.add_argument("--rate", type=float, default=0.0003, help="the first learning rate")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--start-from", type=int, choices=(2, 3, 4), help="go on from this table size's weights"
    )
    options = parser.parse_args()
    if (options.start_from or 0) > options.players:
        parser.error("--start-from must not be more than --players")

    simulator, random = Simulator(options.players), np.random.default_rng(options.seed)
    learner = Learner(simulator, random)
    if options.start_from:
        weights = gzip.decompress(weights_file(options.start_from).read_bytes())
        learner.load(weights, options.start_from)
    train(simulator, learner, options.rounds, options.rate, random)


if __name__ == "__main__":
    main()
