"""The processor time of a refit and of a call for tables, on large ladders.

OPENBLAS_NUM_THREADS=1 python -m benchmarks.ratings_speed
"""

import time
from collections.abc import Callable
from random import Random

from arena.ratings.fit import Fit
from arena.ratings.pairing import Lineup, choose_tables
from arena.ratings.records import Entrant

from .ratings_simulation import SimulatedLadder, true_ratings
from .ratios import print_head

BOTS = 1000
GAMES = 1_000_000


def busy_ladder(versions_per_bot: int, deals_per_table: int) -> SimulatedLadder:
    """Random pairs, which make the most rows. Every bot is replaced at the end of each era."""
    versions = BOTS * versions_per_bot
    entrants = [
        Entrant(
            version,
            bot_id=version % BOTS,
            name=f"bot {version % BOTS}",
            owner_id=version % BOTS,
            predecessor_id=version - BOTS if version >= BOTS else None,
            active=version >= versions - BOTS,
            anchor=version == versions - 1,
        )
        for version in range(versions)
    ]
    ladder = SimulatedLadder(true_ratings(0, 200, versions).tolist(), 0, entrants=entrants)
    while ladder.games < GAMES:
        newest = BOTS + (versions - BOTS + 1) * ladder.games // GAMES
        pair = ladder.rng.sample(range(newest - BOTS, newest), 2)
        ladder.play(Lineup(tuple(pair), deals_per_table))
    return ladder


def seconds(work: Callable[[], object]) -> float:
    """The best of three."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def report(ladder: SimulatedLadder) -> str:
    entrants = ladder.entrants
    versions, pairs = ladder.totals.version_rows(), ladder.totals.pair_rows()
    estimates = {
        version: rating.estimate
        for version, rating in Fit(entrants, versions, pairs).ratings.items()
    }
    refit = seconds(lambda: Fit(entrants, versions, pairs).standings())
    pairing = seconds(
        lambda: choose_tables(entrants, estimates, [], players=2, count=16, rng=Random(0))
    )
    return f"| {len(entrants):,} | {len(pairs):,} | {refit:.2f} s | {pairing * 1000:.0f} ms |"


def main() -> None:
    print_head("Versions", "Pair rows", "Refit and standings", "16 tables")
    for versions_per_bot, deals_per_table in (1, 8), (1, 1), (10, 4):
        print(report(busy_ladder(versions_per_bot, deals_per_table)), flush=True)


if __name__ == "__main__":
    main()
