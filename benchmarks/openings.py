"""Whether a ladder finds the order of 10 bots that never vary: `python -m benchmarks.openings`.

They play connect four. Each wins, blocks and likes the middle, but in a fixed share of positions it
plays an arbitrary column, so their order is known. The truth is the fit of a round robin over a
pool of openings, which Hegemon deals. Ladders draw from that pool, with the real pairing and fit.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from statistics import fmean
from zlib import crc32

import numpy as np

from arena.deals import Deal
from arena.games import find_game
from arena.ratings.fit import Fit
from arena.results import GameResult, MatchResult
from arena.rules.openings import dealt, usual_openings
from engine.connect_four.bots.minimax import BOARD, BOTTOM, COLUMNS, winning_cells

from .ratings_simulation import SimulatedLadder, kendall_tau
from .ratios import print_head, row

MISTAKES = (100, 80, 65, 52, 41, 31, 22, 14, 7, 0)  # in percent, weakest first
POOL, LADDERS, GAMES = 1000, 100, 1000

Line = tuple[int, ...]


def choose(bot: int, mine: int, theirs: int) -> int:
    filled = mine | theirs
    cells = [cell for column in COLUMNS.values() if (cell := (filled + BOTTOM) & column)]
    mark = crc32(b"%d %d %d" % (bot, mine, theirs))
    if mark % 100 < MISTAKES[bot]:
        return cells[mark // 100 % len(cells)]
    chances, dangers = winning_cells(mine, filled), winning_cells(theirs, filled)
    return max(
        cells, key=lambda cell: (cell & chances > 0, cell & dangers > 0, not cell << 1 & dangers)
    )


@cache
def first_seats_score(first: int, second: int, opening: Line) -> float:
    mine = theirs = 0
    while (filled := mine | theirs) != BOARD:
        if (made := filled.bit_count()) < len(opening):
            cell = (filled + BOTTOM) & COLUMNS[opening[made]]
        else:
            cell = choose(second if made % 2 else first, mine, theirs)
        if cell & winning_cells(mine, filled):
            return 1 - made % 2
        mine, theirs = theirs, mine | cell
    return 0.5


def match_on(opening: Line, one: int, other: int) -> MatchResult:
    def game(score: float, *seats: int) -> GameResult:
        ranks = 1 + (score < 0.5), 1 + (score > 0.5)
        return GameResult(ranks, (False, False), (), f"{seats} {opening}")

    there, back = first_seats_score(one, other, opening), first_seats_score(other, one, opening)
    return MatchResult((one, other), [game(there, one, other), game(1 - back, other, one)])


class Ladder(SimulatedLadder):
    def __init__(self, pool: Sequence[Line], seed: int) -> None:
        super().__init__(MISTAKES, seed)
        self._pool = pool

    def match(self, versions: Sequence[int]) -> MatchResult:
        return match_on(self.rng.choice(self._pool), *versions)


def true_ratings(pool: Sequence[Line]) -> list[float]:
    ladder = Ladder(pool, 0)
    for pair in combinations(range(len(MISTAKES)), 2):
        for opening in pool:
            ladder.totals.add(match_on(opening, *pair))
    fit = Fit(ladder.entrants, ladder.totals.version_rows(), ladder.totals.pair_rows())
    return [fit.ratings[bot].value for bot in range(len(MISTAKES))]


def figures(ladder: Ladder, games: int, truth: Sequence[float]) -> tuple[float, float, float]:
    for _ in range(10):
        fit = ladder.tick((games - ladder.games) // 4 if ladder.games < games * 0.9 else 0)
    fit = ladder.tick(games - ladder.games)
    ratings = [fit.ratings[bot] for bot in range(len(truth))]
    tau = float(kendall_tau(np.array(truth), np.array([rating.value for rating in ratings])))
    held = fmean(
        own.low <= true <= own.high for own, true in zip(ratings[1:], truth[1:], strict=True)
    )
    return (1 + tau) / 2, tau == 1, held


def main() -> None:
    rules = find_game("connect_four")
    usual, deals = usual_openings(rules, 2, {}), (Deal.from_seed(0, at) for at in range(POOL))
    pool = [tuple(dealt(rules, 2, {}, usual, deal)[1].moves) for deal in deals]
    truth = true_ratings(pool)
    assert truth == sorted(truth)
    print("True ratings:", *map(round, truth))
    print_head("Openings", "Games", "Pairs in order", "Whole order right", "Intervals that hold")
    for title, lines in ("none", [()]), (str(usual), pool):
        ladders = [Ladder(lines, seed) for seed in range(LADDERS)]
        found = zip(*(figures(ladder, GAMES, truth) for ladder in ladders), strict=True)
        print(row(title, GAMES, *(f"{fmean(column):.0%}" for column in found)), flush=True)


if __name__ == "__main__":
    main()
