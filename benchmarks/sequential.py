"""The A/B test's false verdicts and power, and the coverage of both kinds of interval.

python -m benchmarks.sequential [--runs 2000]
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from random import Random
from statistics import fmean

from hegemon_kit.rules import score
from hegemon_kit.sequential import SequentialTest, Verdict
from hegemon_kit.statistics import Score, score_interval

from .ratings_simulation import play_deal

POOL = 100_000


def deal_pool(players: int, gain: float, paired: bool) -> list[list[float]]:
    """NEW's scores in many deals. Unpaired, every game comes from another deal."""
    rng = Random(0)
    ratings = [gain] + [0.0] * (players - 1)
    deals = [[score(game.ranks, 0) for game in play_deal(ratings, rng)] for _ in range(POOL)]
    if paired:
        return deals
    return [[deals[number - game][game] for game in range(players)] for number in range(POOL)]


def draws(pool: list[list[float]], rng: Random) -> Iterator[list[float]]:
    while True:
        yield rng.choice(pool)


def run_test(deals: Iterable[Sequence[float]], players: int = 2, **options: int) -> SequentialTest:
    return SequentialTest(players, **options).run((scores, [""] * players) for scores in deals)


def interval(deals: Iterable[Sequence[float]], evidence_share: float = 1) -> Score:
    return score_interval(Counter((sum(each), len(each)) for each in deals), evidence_share)


def report(players: int, gain: float, paired: bool, runs: int) -> str:
    pool = deal_pool(players, gain, paired)
    deals = draws(pool, Random(1))
    tests = [run_test(deals, players) for _ in range(runs)]
    true_score = fmean(map(fmean, pool))
    scores = [interval(islice(deals, 24 // players)) for _ in range(runs)]
    shares = [
        *(fmean(test.verdict is verdict for test in tests) for verdict in Verdict),
        fmean(low <= gain <= high for low, high in (test.interval for test in tests)),
        fmean(low <= true_score <= high for _, low, high in scores),
    ]
    cells = [
        f"{players}{'' if paired else ', fresh deals'}",
        gain,
        round(fmean(test.games for test in tests)),
        *(f"{share:.1%}" for share in shares),
    ]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    runs = parser.parse_args().runs
    print(
        "| Players | Gain | Mean games | Better | Worse | Undecided | Elo covered "
        "| Score covered at 24 games |\n|---|---|---|---|---|---|---|---|"
    )
    for players, paired in product((2, 3, 4), (True, False)):
        for gain in 0, 50:
            print(report(players, gain, paired, runs), flush=True)


if __name__ == "__main__":
    main()
