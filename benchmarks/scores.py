"""Ranking by score: how often intervals hold the truth, and how many games the true order takes.

python -m benchmarks.scores [--runs 100]
"""

import argparse
from collections.abc import Callable
from functools import partial
from itertools import count
from random import Random
from statistics import fmean

import numpy as np

from arena.ratings.table import Ratings
from arena.seating import Dealing
from arena.tournaments.plan import Competitor, Format, Plan
from arena.tournaments.state import TournamentState
from hegemon_kit.sequential import ScoreTest, Verdict

from .ratings_simulation import kendall_tau
from .ratios import print_head
from .scores_simulation import RELATIVE, SOLO, RivalLadder, SoloLadder, by_score

BOTS = 12
TAU = 0.9
Ladder = RivalLadder | SoloLadder

LADDERS: dict[str, Callable[..., Ladder]] = {
    "2 rivals, zero-sum": partial(RivalLadder, shape=by_score(2)),
    "2 rivals, fresh deals": partial(RivalLadder, shape=by_score(2), is_paired=False),
    "2 rivals, fresh deals, not zero-sum": partial(
        RivalLadder, shape=by_score(2), is_paired=False, taken=0.3
    ),
    "2 rivals, not zero-sum": partial(RivalLadder, shape=by_score(2), taken=0.3),
    "2 rivals, some helpful": partial(RivalLadder, shape=by_score(2), taken=0.3, gifts=1),
    "4 rivals, zero-sum": partial(RivalLadder, shape=by_score(4)),
    "4 rivals, not zero-sum": partial(RivalLadder, shape=by_score(4), taken=0.3),
    "One side": partial(SoloLadder, shape=SOLO),
    "One side, relative": partial(SoloLadder, shape=RELATIVE),
}


def skills(seed: int) -> list[float]:
    rng = Random(f"skills {seed}")
    return [rng.gauss() for _ in range(BOTS)]


def grown(ladder: Ladder) -> Ratings:
    """Half of the bots begin. The others come one by one."""
    for newcomers in (BOTS // 2, *[1] * (BOTS // 2)):
        ladder.enter(newcomers)
        for _ in range(4):
            table = ladder.tick(60 if newcomers == 1 else 120)
    return table


def ladder_coverage(make: Callable[..., Ladder], runs: int) -> tuple[float, float]:
    """Of each rating's interval, and of the gap between each two bots."""
    ratings, gaps = [], []
    for seed in range(runs):
        table = grown(ladder := make(skills(seed), seed))
        truth = ladder.truth()
        levels = table
        if ladder.shape == RELATIVE:  # a share's size depends on who else played the case
            (together := make(skills(seed), seed)).enter(BOTS)
            levels = together.tick(100 * BOTS)
        for bot, rating in table.ratings.items():
            _, low, high, *_ = levels.ratings[bot]
            if low < high:  # a zero-sum game's anchor scores 0 against itself
                ratings.append(low <= truth[bot] <= high)
            for other in range(bot):
                error = rating.value - table.ratings[other].value - truth[bot] + truth[other]
                gaps.append(abs(error) <= table.gap_margin(bot, other))
    return fmean(ratings), fmean(gaps)


def games_to_order(make: Callable[..., Ladder], runs: int) -> tuple[int, int]:
    """Until the mean of Kendall's tau is `TAU`: the ladder's, and plain means' on fresh deals."""
    ladders = [make(skills(seed), seed) for seed in range(runs)]
    truth = np.array([ladder.truth() for ladder in ladders])
    for ladder in ladders:
        ladder.enter(BOTS)
    ratings = np.zeros_like(truth)
    while kendall_tau(truth, ratings).mean() < TAU:
        for ladder, row in zip(ladders, ratings, strict=True):
            row[:] = [rating.value for rating in ladder.tick(2 * BOTS).ratings.values()]
    ours = round(fmean(ladder.games for ladder in ladders))

    totals, games = np.zeros_like(truth), 0
    while kendall_tau(truth, totals).mean() < TAU:
        games += BOTS // len(ladders[0].shape.sides)
        totals += [ladder.fresh_round() for ladder in ladders]
    return ours, games


def tournament_coverage(make: Callable[..., Ladder], runs: int) -> float:
    """In a round robin of 6."""
    held = []
    for seed in range(runs):
        bots = make(skills(seed)[:6], seed)
        entries = tuple(Competitor(bot, str(bot), str(bot)) for bot in range(6))
        sides = len(bots.shape.sides)
        dealing = Dealing.PAIRED if getattr(bots, "is_paired", True) else Dealing.FRESH
        deals = 50 if sides == 1 else 10
        plan = Plan(
            Format.ROUND_ROBIN,
            entries,
            sides,
            deals,
            game="any",
            dealing=dealing,
            **bots.shape._asdict(),
        )
        state = TournamentState(plan, str(seed).encode(), {})
        state.add(
            {
                number: bots.match(match.table, plan.deal_number(number)).games
                for number, match in state.awaited.items()
            }
        )
        truth = bots.truth_in_a_round_robin()
        for row in state.standings:
            assert row.interval
            held.append(row.interval[0] <= truth[row.entry.id] <= row.interval[1])
    return fmean(held)


LEADS: dict[str, Callable[[Random], float]] = {
    "normal": lambda rng: rng.gauss(),
    "heavy tails": lambda rng: rng.gauss() * (10 if rng.random() < 0.05 else 1),
    "skewed": lambda rng: rng.expovariate(1) - 1,
}


def false_verdicts(draw: Callable[[Random], float], runs: int) -> float:
    rng = Random(0)
    tests = (ScoreTest(2, 1000, False).run(([draw(rng)], []) for _ in count()) for _ in range(runs))
    return fmean(test.verdict is not Verdict.UNDECIDED for test in tests)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs = parser.parse_args().runs
    print_head("Ladder", "Ratings held", "Gaps held", "Games", "Plain means", "Share")
    for name, make in LADDERS.items():
        ratings, gaps = ladder_coverage(make, runs)
        ours, plain = games_to_order(make, runs)
        cells = f"{ratings:.1%} | {gaps:.1%} | {ours:,} | {plain:,} | {ours / plain:.0%}"
        print(f"| {name} | {cells} |", flush=True)
    for name, make in LADDERS.items():
        if not name.startswith("4"):
            print(f"Tournament, {name}: {tournament_coverage(make, 5 * runs):.1%} held", flush=True)
    for name, draw in LEADS.items():
        print(f"Equal bots called different, {name}: {false_verdicts(draw, 20 * runs):.1%}")


if __name__ == "__main__":
    main()
