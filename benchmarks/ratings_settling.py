"""How long a ladder plays before it settles, and how much of that time is house:master's.

python -m benchmarks.ratings_settling [--seeds 10]

The ladder has four house bots and some quick uploads. The master thinks for 0.3 s a game, or 3 s.
"""

import argparse
from itertools import product

import numpy as np

from arena.ratings.pairing import Lineup, is_settled
from arena.ratings.records import Entrant

from .ratings_simulation import SimulatedLadder, true_ratings
from .ratios import print_head, row

HOUSE_RATINGS = (0, -1700, -680, 480)
"""Tactician, random, greedy and master, about as benchmarks.house finds them."""
MASTER = 3
QUICK_SECONDS = 0.01
SEAT_SECONDS = 0.03
"""Starting a bot and talking to it."""


class TimedLadder(SimulatedLadder):
    """The house bots, and quick uploads that lie between greedy and master."""

    def __init__(self, seed: int, players: int, uploads: int, master_seconds: float) -> None:
        truth = [*HOUSE_RATINGS, *(true_ratings(seed, 250, uploads) - 200).tolist()]
        self.pace = [
            master_seconds if bot == MASTER else QUICK_SECONDS for bot in range(len(truth))
        ]
        self.seconds = np.zeros(len(truth))
        entrants = [
            Entrant(
                bot,
                bot,
                f"bot {bot}",
                owner_id=None if bot < len(HOUSE_RATINGS) else bot,
                anchor=bot == 0,
                seconds_per_game=seconds,
            )
            for bot, seconds in enumerate(self.pace)
        ]
        super().__init__(truth, seed, players, entrants)

    def play(self, table: Lineup) -> None:
        super().play(table)
        for bot in table.versions:
            self.seconds[bot] += table.deals * self.players * (SEAT_SECONDS + self.pace[bot])


def settle(ladder: TimedLadder) -> tuple[int, float, float]:
    """The games, the seconds, and the master's seconds."""
    while not is_settled(ladder.entrants, ladder.estimates, players=ladder.players):
        ladder.tick()
    return ladder.games, ladder.seconds.sum(), ladder.seconds[MASTER]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    seeds = range(parser.parse_args().seeds)
    print_head("Players", "Uploads", "Master's game", "Games", "Worker time", "Master's share")
    for players, uploads, pace in product((2, 4), (0, 10), (0.3, 3)):
        runs = [settle(TimedLadder(seed, players, uploads, pace)) for seed in seeds]
        games, seconds, masters = np.mean(runs, axis=0)
        figures = f"{games:,.0f}", f"{seconds / 60:.1f} min", f"{masters / seconds:.0%}"
        print(row(players, uploads, f"{pace} s", *figures), flush=True)


if __name__ == "__main__":
    main()
