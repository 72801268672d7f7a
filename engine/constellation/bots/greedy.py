"""house:greedy is the anchor of the ratings, so its play must never change."""

from hegemon_kit import Decision, run


def choose(decision: Decision) -> int:
    game = decision.sample()
    costs: dict[int, int] = game.steps(game.line, game.ink)
    return max(costs, key=lambda star: game.points([*game.line, star]) / max(costs[star], 1))


if __name__ == "__main__":
    run(choose)
