"""house:scout tries every way to join the next three stars."""

from typing import Any

from hegemon_kit import Decision, run

DEPTH = 3
POINTS_FOR_INK = 1.5
"""About what a unit of ink earns later, if it is saved now."""


def best(game: Any, line: list[int], ink: int, depth: int) -> tuple[float, int]:
    """The worth of the best way on, and its first star."""
    ways = []
    for star, cost in game.steps(line, ink).items():
        worth = game.points(longer := [*line, star])
        left = ink - cost
        worth += best(game, longer, left, depth - 1)[0] if depth > 1 else POINTS_FOR_INK * left
        ways.append((worth, star))
    return max(ways, default=(0, -1))  # at a dead end, the ink is worth nothing


def choose(decision: Decision) -> int:
    game = decision.sample()
    return best(game, game.line, game.ink, DEPTH)[1]


if __name__ == "__main__":
    run(choose)
