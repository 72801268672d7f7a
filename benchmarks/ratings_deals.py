"""What paired deals save in real games of CIV between graded bots.

python -m benchmarks.ratings_deals [--deals 2000]

A saving of 1.5 means that a fresh deal for every game, with the seats rotating all the same,
would need 1.5 times the games for an interval as narrow.
"""

import argparse
from random import Random

import numpy as np

from arena.deals import Deal
from engine.civ import Civ
from engine.game import score

CONTESTS = [(1.0, 0.95), (1.0, 0.8), (0.8, 0.7), (0.5, 0.3), (1.0, 0.95, 0.95, 0.95)]
"""Each bot's care: how often it builds its largest domain, and not just any."""


def choose(game: Civ, care: float, rng: Random) -> str:
    legal = game.legal()
    plays = [action for action in legal if action.startswith("play ")]
    if not plays:
        return legal[0]
    blunder = rng.choice(plays)
    if rng.random() >= care:
        return blunder
    view = game.view(game.seat)
    domains = {play: play.removeprefix("play ") for play in plays}
    area, hand = view["players"][game.seat]["area"], view["hand"]
    return max(plays, key=lambda play: (area[domains[play]], hand.count(domains[play])))


def first_bots_scores(cares: tuple[float, ...], deal: Deal) -> list[float]:
    """By the seat that it had."""
    players, scores = len(cares), []
    setup = deal.setup(Civ, players)
    for rotation in range(players):
        game = Civ(players, setup)
        rngs = [Random(deal.bot_seed(seat)) for seat in range(players)]
        while game.result is None:
            game.apply(choose(game, cares[game.seat - rotation], rngs[game.seat]))
        scores.append(score(game.result.ranks, rotation))
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=2000)
    deals = [Deal.from_seed(0, number) for number in range(parser.parse_args().deals)]
    print("| Care of the bots | First one's score | Saving |\n|---|---|---|")
    for cares in CONTESTS:
        scores = np.array([first_bots_scores(cares, deal) for deal in deals])
        saving = scores.var(axis=0).sum() / scores.sum(axis=1).var()
        print(
            f"| {', '.join(f'{care:.0%}' for care in cares)} | {scores.mean():.1%} | {saving:.2f} |"
        )


if __name__ == "__main__":
    main()
