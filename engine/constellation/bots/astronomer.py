"""house:astronomer plans the whole line at its first move, with a beam search.

Only lines with the same ink left are compared, since more ink buys more points.
"""

from heapq import nlargest
from typing import Any

from hegemon_kit import Decision, run

BEAM = 150
plan: list[int] = []


def search(game: Any) -> list[int]:
    # By ink left. Of the lines with the same stars and the same end, only the best is kept.
    beams: list[dict[object, tuple[int, list[int]]]] = [{} for _ in range(game.ink + 1)]
    starts = [game.line] if game.line else [[star] for star in game.legal()]
    beams[game.ink] = {line[-1]: (game.points(line), line) for line in starts}
    for ink in range(game.ink, 0, -1):
        for score, line in nlargest(BEAM, beams[ink].values()):
            for star, cost in game.steps(line, ink).items():
                longer, beam = [*line, star], beams[ink - cost]
                found, key = (score + game.points(longer), longer), (frozenset(line), star)
                beam[key] = max(found, beam.get(key, found))
    return max(found for beam in beams for found in beam.values())[1]


def choose(decision: Decision) -> int:
    line = decision.view["line"]
    if len(plan) <= len(line) or plan[: len(line)] != line:
        plan[:] = search(decision.sample())
    return plan[len(line)]


if __name__ == "__main__":
    run(choose)
