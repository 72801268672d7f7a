"""How long a ladder of the four house bots plays before it settles, as the slow one slows.

python -m benchmarks.ratings_settling [--seeds 10]
"""

import argparse
from itertools import product

import numpy as np

from arena.ratings.pairing import Table, is_settled
from arena.ratings.records import Entrant

from .ratings_simulation import SimulatedLadder

TRUTH = (0, -500, 200, 400)
QUICK_SECONDS = 0.05


class TimedLadder(SimulatedLadder):
    """The last bot is the slow one."""

    def __init__(self, seed: int, players: int, slow_seconds: float) -> None:
        self.pace = np.array([QUICK_SECONDS] * 3 + [slow_seconds])
        self.seconds = np.zeros(4)
        entrants = [
            Entrant(bot, bot, f"bot {bot}", anchor=bot == 0, seconds_per_game=seconds)
            for bot, seconds in enumerate(self.pace.tolist())
        ]
        super().__init__(TRUTH, seed, players, entrants)

    def play(self, table: Table) -> None:
        super().play(table)
        for bot in table.versions:
            self.seconds[bot] += table.deals * self.players * self.pace[bot]


def settle(ladder: TimedLadder) -> tuple[int, float, float]:
    """The games, the seconds, and the slow bot's seconds."""
    while not is_settled(ladder.entrants, ladder.estimates, players=ladder.players):
        ladder.tick()
    return ladder.games, ladder.seconds.sum(), ladder.seconds[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    seeds = range(parser.parse_args().seeds)
    print("| Players | Slow bot's game | Games | Worker time | Slow bot's share |")
    print("|---|---|---|---|---|")
    for players, slow in product((2, 4), (1, 5)):
        runs = [settle(TimedLadder(seed, players, slow)) for seed in seeds]
        games, seconds, slow_seconds = np.mean(runs, axis=0)
        print(
            f"| {players} | {slow} s | {games:,.0f} | {seconds / 60:.1f} min "
            f"| {slow_seconds / seconds:.0%} |"
        )


if __name__ == "__main__":
    main()
