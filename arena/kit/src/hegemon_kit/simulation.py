"""Many games from one position."""

import sys
from functools import cache
from random import Random, getrandbits

from .local_games import Table
from .rules import Game


def playouts(game: Game, n: int, seed: int | None = None, policy: str = "random") -> list[float]:
    """Each seat's mean score over n games from this position: 1 for a win, a share for a tie.

    Every seat plays by `policy`. The game that is passed in stays as it is.
    """
    native = game.native()
    policies = native.POLICIES if native else ("random",)
    if policy not in policies:
        raise ValueError(f"policy must be {' or '.join(map(repr, policies))}, not {policy!r}")
    if not 1 <= n < 2**31:
        raise ValueError(f"n must be from 1 to {2**31 - 1}, not {n}")
    seed = getrandbits(64) if seed is None else int(seed)
    if native:
        scores: list[float] | None = native.playouts(game, int(n), seed, policy)
        if scores is not None:
            return scores
        _say_that_it_is_slow()
    return playouts_in_python(game, n, Random(seed), policy)


def playouts_in_python(game: Game, n: int, random: Random, policy: str) -> list[float]:
    totals = [0.0] * game.players
    for _ in range(n):
        copy = game.imagined(random)
        Table(copy, [f"house:{policy}"] * game.players, random).play_on()
        assert copy.result is not None
        for seat, rank in enumerate(copy.result.ranks):
            totals[seat] += 1 / copy.result.ranks.count(1) if rank == 1 else 0
    return [total / n for total in totals]


@cache
def _say_that_it_is_slow() -> None:
    message = "there is no compiled model, so playouts run in Python, which is far slower"
    print(f"hegemon_kit: {message}. It takes a C compiler beside Hegemon.", file=sys.stderr)
