"""How close `hegemon tune` gets to a known best, beside a random search with twice the games.

The bots are simulated, so that their true strength is known: it falls with the distance of their
values from a hidden best. The search is the command's own.
"""

import math
from collections.abc import Callable
from functools import partial
from random import Random
from statistics import fmean, stdev

from arena.bundles.parameters import Parameter
from arena.tuning.search import Search, Trial
from arena.tuning.trials import matches_in_a_trial
from hegemon_kit.rules import Json

RUNS, GAMES = 30, 1000
_OLD_VALUES_LOSS = 150  # Elo, or points


class Bot:
    def __init__(self, size: int, by_wins: bool, is_peaked: bool, seed: int) -> None:
        self.random, self._by_wins, self._is_peaked = Random(seed), by_wins, is_peaked
        self.parameters = {f"p{at}": Parameter(0.5, 0.0, 1.0) for at in range(size)}
        self._best = {name: self.random.uniform(0.1, 0.9) for name in self.parameters}

    def loss(self, values: Json) -> float:
        """Against the best values. Each parameter matters less than the one before it."""
        gaps = (values[name] - best for name, best in self._best.items())
        squares = sum(gap**2 / rank for rank, gap in enumerate(gaps, 1))
        return 500 * math.sqrt(squares) if self._is_peaked else 1000 * squares

    def play(self, values: Json, games: int) -> float:
        lead = _OLD_VALUES_LOSS - self.loss(values)
        if not self._by_wins:
            return self.random.gauss(lead, 300 / math.sqrt(games))
        return fmean(self.random.random() < 1 / (1 + 10 ** (-lead / 400)) for _ in range(games))


def tuned(bot: Bot, games: int) -> Json:
    search, each = (
        Search(bot.parameters, bot.random.getrandbits(32)),
        2 * matches_in_a_trial(games, 2),
    )
    for _ in range(games // each):
        search.add(Trial(values := search.propose(), bot.play(values, each)))
    return search.surface.best()


def at_random(each: int, bot: Bot, games: int) -> Json:
    tried = ({name: bot.random.random() for name in bot.parameters} for _ in range(games // each))
    return max(tried, key=lambda values: bot.play(values, each))


def main() -> None:
    print(f"Mean loss against the best values, ± its standard error, in {RUNS} runs")
    print(f"{'Bot':32}{f'tune, {GAMES // 2}':>14}{f'random, {GAMES}':>14}")
    for size, by_wins, is_peaked in (
        (3, True, False),
        (3, True, True),
        (6, True, False),
        (3, False, False),
    ):
        new_bot = partial(Bot, size, by_wins, is_peaked)
        own = _losses(new_bot, tuned, GAMES // 2, RUNS)
        # The random search gets the size of trial that suits it best.
        rivals = (
            _losses(new_bot, partial(at_random, n), GAMES, 10 * RUNS) for n in (10, 20, 50, 100)
        )
        title = f"{size} values, {'wins' if by_wins else 'scores'}{', a sharp peak' * is_peaked}"
        cells = (f"{mean:.0f} ± {error:.0f}" for mean, error in (own, min(rivals)))
        print(f"{title:32}" + "".join(f"{cell:>14}" for cell in cells), flush=True)


def _losses(
    new_bot: Callable[[int], Bot], search: Callable[[Bot, int], Json], games: int, runs: int
) -> tuple[float, float]:
    losses = [bot.loss(search(bot, games)) for bot in map(new_bot, range(runs))]
    return fmean(losses), stdev(losses) / math.sqrt(runs)


if __name__ == "__main__":
    main()
