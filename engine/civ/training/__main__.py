"""Train master's networks by self-play, and overwrite its weights files. Needs g++.

The 2-player network starts from chance, and each larger table from the one before.
"""

import argparse
import gzip
import time

import numpy as np

from engine.civ.bots.master.master_bot.network import weights_file

from .learner import Learner
from .lessons import FRESH_RATE, train
from .simulator import Simulator

ROUNDS = {2: 600, 3: 220, 4: 200}
_REPORTS = 10
_DUEL_GAMES = 2400


def read_weights(players: int) -> bytes:
    return gzip.decompress(weights_file(players).read_bytes())


def train_table(players: int, rounds: int, seed: int) -> None:
    simulator, random = Simulator(players), np.random.default_rng(seed)
    learner, rate = Learner(simulator, random), FRESH_RATE
    if players > min(ROUNDS):
        learner.load(read_weights(players - 1), players - 1)
        rate /= 2

    started, played = time.process_time(), 0
    for done, games in enumerate(train(simulator, learner, rounds, random, rate), 1):
        played += games
        if (rounds - done) % max(rounds // _REPORTS, 1) == 0:
            seconds = time.process_time() - started
            print(f"{players} players, round {done}: {played:,} games, {seconds:.0f} s", flush=True)

    new = learner.weights()
    if weights_file(players).exists() and len(old := read_weights(players)) == len(new):
        print(f"It scores {simulator.duel(new, old, _DUEL_GAMES):.1%} against the old weights.")
    weights_file(players).write_bytes(gzip.compress(new, mtime=0))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m engine.civ.training", description=__doc__)
    parser.add_argument("--players", type=int, nargs="+", choices=ROUNDS, default=list(ROUNDS))
    parser.add_argument("--rounds", type=int, help=f"by table size, the default is {ROUNDS}")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.seed < 0 or (options.rounds is not None and options.rounds < 1):
        parser.error("--rounds must be at least 1, and --seed at least 0")
    for players in sorted(options.players):
        train_table(players, options.rounds or ROUNDS[players], options.seed)


if __name__ == "__main__":
    main()
