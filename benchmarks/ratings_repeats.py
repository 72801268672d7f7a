"""Whether intervals still hold the truth when bots repeat games, in a game with no chance.

python -m benchmarks.ratings_repeats [--seeds 200]

A fixed bot always plays the same way. Each game that two of them can play is decided once, with
the odds of their true ratings, and is then repeated. Random bots in a tiny game have only a few
games to choose from, and the truth is their expected score.
"""

import argparse
import math
from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean

from arena.ratings.records import Game, Match
from arena.tournaments import Entry, Format, Plan, assess
from hegemon_kit.statistics.repeats import Repeats
from hegemon_kit.statistics.scale import ANCHOR_ELO, ELO_PER_LOG_ODDS
from hegemon_kit.statistics.sequential import SequentialTest, Verdict, score_interval

from .ratings_simulation import SimulatedLadder, true_ratings
from .ratios import print_head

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


def fixed_ladder(seed: int, detect: bool, games: int = 900) -> float:
    """The share of a ladder's intervals that hold the true rating."""
    truth = true_ratings(seed, SPREAD, BOTS).tolist()

    class FixedLadder(SimulatedLadder):
        def match(self, versions: Sequence[int]) -> Match:
            one, other = versions
            lead = truth[one] - truth[other]
            won, name = _fixed_game(seed, one, other, lead)
            lost, other_name = _fixed_game(seed, other, one, -lead)
            played = [Game((2 - wins, 1 + wins), (False, False)) for wins in (won, not lost)]
            return Match(versions, played, fingerprints=[name, other_name] if detect else ())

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
    plan = Plan(Format.ROUND_ROBIN, tuple(Entry(bot, str(bot), str(bot)) for bot in range(BOTS)))
    results, fingerprints = {}, {}
    for match in assess(plan, b"", {}).pending:
        games = [_fixed_game(seed, a, b, truth[a] - truth[b]) for a, b in match.seatings]
        results[match.number] = [(2 - won, 1 + won) for won, _ in games]
        fingerprints[match.number] = [name for _, name in games]
    covered = []
    for row in assess(plan, b"", results, (), fingerprints if detect else None).standings:
        own = truth[row.entry.id]
        wanted = fmean(_win_chance(own - other) for other in truth if other != own)
        covered.append(row.interval is not None and row.interval[0] <= wanted <= row.interval[1])
    return fmean(covered)


def fixed_comparison(seed: int, detect: bool) -> float:
    """Whether `compare` gives no verdict on two equal bots."""
    (won, name), (lost, other_name) = _fixed_game(seed, 0, 1, 0), _fixed_game(seed, 1, 0, 0)
    test = SequentialTest()
    while not test.finished:
        test.add([won, not lost], [name, other_name] if detect else ())
    return test.verdict is Verdict.UNDECIDED


def tiny_series(seed: int, detect: bool) -> float:
    """Whether the interval of 100 games of `hegemon play` holds the expected score."""
    games = Random(seed).choices(range(4), TINY_GAME_ODDS, k=100)
    repeats = Repeats(f"{number % 2} {game}" * detect for number, game in enumerate(games))
    scores = [float(game in (0, 3)) for game in games]
    deals = zip(scores[::2], scores[1::2], strict=True)
    _, low, high = score_interval(deals, repeats.evidence_share)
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
