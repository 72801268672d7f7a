"""Whether intervals still hold the truth when bots repeat games, in a game with no chance.

python -m benchmarks.ratings_repeats [--seeds 200]

A fixed bot always plays the same way. Each game that two of them can play is decided once, with
the odds of their true ratings, and is then repeated. Random bots in a tiny game have only a few
games to choose from, and the truth is their expected score.
"""

import argparse
import math
from collections.abc import Callable, Sequence
from itertools import repeat
from random import Random
from statistics import fmean

from arena.results import GameResult, MatchResult
from arena.tournaments.plan import Competitor, Format, Plan
from arena.tournaments.state import TournamentState
from hegemon_kit.sequential import SequentialTest, Verdict
from hegemon_kit.statistics import ANCHOR_ELO, ELO_PER_LOG_ODDS, Repeats

from .ratings_simulation import SimulatedLadder, true_ratings
from .ratios import print_head
from .sequential import interval

BOTS = 10
SPREAD = 200
TINY_GAME_ODDS = (0.5, 0.3, 0.15, 0.05)
"""How likely each of its four games is. The first bot wins the first and the last."""


def _win_chance(lead: float) -> float:
    return 1 / (1 + math.exp(-lead / ELO_PER_LOG_ODDS))


def _fixed_game(seed: int, first: int, second: int, lead: float) -> tuple[bool, str]:
    """Whether the first seat wins, and the game's fingerprint."""
    name = f"{seed} {first} {second}"
    return Random(name).random() < _win_chance(lead), name


def _result(first_slot_wins: bool, fingerprint: str) -> GameResult:
    return GameResult((2 - first_slot_wins, 1 + first_slot_wins), (False, False), (), fingerprint)


def fixed_ladder(seed: int, detect: bool, games: int = 900) -> float:
    """The share of a ladder's intervals that hold the true rating."""
    truth = true_ratings(seed, SPREAD, BOTS).tolist()

    class FixedLadder(SimulatedLadder):
        def match(self, versions: Sequence[int]) -> MatchResult:
            one, other = versions
            lead = truth[one] - truth[other]
            won, name = _fixed_game(seed, one, other, lead)
            lost, other_name = _fixed_game(seed, other, one, -lead)
            games = [_result(won, name * detect), _result(not lost, other_name * detect)]
            return MatchResult(versions, games)

    ladder = FixedLadder(truth, seed)
    while ladder.games < games:
        fit = ladder.tick(games // 10)
    return fmean(
        rating.low <= truth[bot] - truth[0] + ANCHOR_ELO <= rating.high
        for bot, rating in fit.ratings.items()
        if bot
    )


def fixed_round_robin(seed: int, detect: bool) -> float:
    """The share of a tournament's intervals that hold the true score."""
    truth = true_ratings(seed, SPREAD, BOTS).tolist()
    plan = Plan(
        Format.ROUND_ROBIN, tuple(Competitor(bot, str(bot), str(bot)) for bot in range(BOTS))
    )
    state, results = TournamentState(plan, b"", {}), {}
    for number, match in state.awaited.items():
        one, other = match.table
        won, name = _fixed_game(seed, one, other, truth[one] - truth[other])
        lost, other_name = _fixed_game(seed, other, one, truth[other] - truth[one])
        results[number] = [_result(won, name * detect), _result(not lost, other_name * detect)]
    state.add(results)
    covered = []
    for row in state.standings:
        own = truth[row.entry.id]
        wanted = fmean(_win_chance(own - other) for other in truth if other != own)
        covered.append(row.interval is not None and row.interval[0] <= wanted <= row.interval[1])
    return fmean(covered)


def fixed_comparison(seed: int, detect: bool) -> float:
    """Whether `compare` gives no verdict on two equal bots."""
    (won, name), (lost, other_name) = _fixed_game(seed, 0, 1, 0), _fixed_game(seed, 1, 0, 0)
    test = SequentialTest().run(repeat(([won, not lost], [name * detect, other_name * detect])))
    return test.verdict is Verdict.UNDECIDED


def tiny_series(seed: int, detect: bool) -> float:
    """Whether the interval of 100 games of `hegemon play` holds the expected score."""
    games = Random(seed).choices(range(4), TINY_GAME_ODDS, k=100)
    repeats = Repeats()
    repeats.add(f"{number % 2} {game}" * detect for number, game in enumerate(games))
    scores = [float(game in (0, 3)) for game in games]
    deals = zip(scores[::2], scores[1::2], strict=True)
    _, low, high = interval(deals, repeats.evidence_share)
    return low <= TINY_GAME_ODDS[0] + TINY_GAME_ODDS[3] <= high


CASES: dict[str, Callable[[int, bool], float]] = {
    "A ladder of 10 fixed bots, 900 games": fixed_ladder,
    "A round robin of 10 fixed bots, 10 deals a table": fixed_round_robin,
    "`compare` of two equal fixed bots": fixed_comparison,
    "`play` of two random bots in a tiny game, 100 games": tiny_series,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    seeds = range(parser.parse_args().seeds)
    print_head("Case", "Covered", "If repeats counted as new games")
    for title, case in CASES.items():
        ours, naive = (fmean(case(seed, detect) for seed in seeds) for detect in (True, False))
        print(f"| {title} | {ours:.1%} | {naive:.1%} |", flush=True)


if __name__ == "__main__":
    main()
