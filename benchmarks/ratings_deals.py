"""What paired deals save in real games of CIV between graded bots.

python -m benchmarks.ratings_deals [--deals 1000]

A saving of 1.5 means that a fresh deal for every game, with the seats rotating all the same,
would need 1.5 times the games for an interval as narrow.
"""

import argparse

import numpy as np

from arena.deals import Deal
from engine.civ.bots.tactician import main as tactician
from engine.civ.game import Civ
from hegemon_kit import Decision
from hegemon_kit.decision import at_random
from hegemon_kit.playthrough import Playthrough
from hegemon_kit.rules import score

from .ratios import print_head

CONTESTS = [(0, 0.02), (0, 0.1), (0.1, 0.2), (0.3, 0.5), (0, 0.1, 0.1, 0.1)]
"""Each bot is house:tactician, but for this share of its moves, which are random."""


def first_bots_scores(blunders: tuple[float, ...], deal: Deal) -> list[float]:
    """By the seat that it had."""
    players, scores = len(blunders), []
    setup = deal.setup(Civ, players)
    for rotation in range(players):
        game = Civ(players, setup)
        playthrough = Playthrough(game, [deal.bot_seed(seat) for seat in range(players)])
        decisions = [Decision(playthrough.greeting(seat)) for seat in range(players)]
        while game.result is None:
            decision = decisions[seat := game.seat]
            decision.update(playthrough.question(seat))
            blunders_now = decision.random.random() < blunders[seat - rotation]
            playthrough.answer(seat, (at_random if blunders_now else tactician.choose)(decision))
        scores.append(score(game.result.ranks, rotation))
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1000)
    deals = [Deal.from_seed(0, number) for number in range(parser.parse_args().deals)]
    print_head("Random moves", "First one's score", "Saving")
    for blunders in CONTESTS:
        scores = np.array([first_bots_scores(blunders, deal) for deal in deals])
        saving = scores.var(axis=0).sum() / scores.sum(axis=1).var()
        bots = ", ".join(f"{share:.0%}" for share in blunders)
        print(f"| {bots} | {scores.mean():.1%} | {saving:.2f} |")


if __name__ == "__main__":
    main()
