"""Classic Elo and OpenSkill on random pairs, seats and deals, for all seeds at once."""

from collections.abc import Iterator
from random import Random
from typing import Protocol

import numpy as np
from openskill.models import PlackettLuce

from arena.ratings.bradley_terry import Floats, Integers, win_chance
from hegemon_kit.statistics import ELO_PER_LOG_ODDS

from .ratings_simulation import FIRST_SEAT_ELO, GAMES_BETWEEN_FITS, kendall_tau

K_FACTORS = (0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32)


class System(Protocol):
    """Holds the ratings of every seed's bots in one flat array."""

    ratings: Floats

    def update(self, winners: Integers, losers: Integers) -> None: ...


class Elo:
    def __init__(self, size: int, k_factor: float) -> None:
        self.ratings, self.k_factor = np.zeros(size), k_factor

    def update(self, winners: Integers, losers: Integers) -> None:
        surprise = win_chance((self.ratings[losers] - self.ratings[winners]) / ELO_PER_LOG_ODDS)
        self.ratings[winners] += self.k_factor * surprise
        self.ratings[losers] -= self.k_factor * surprise


class OpenSkill:
    """The package's update for two players, on arrays: the package would take hours."""

    def __init__(self, size: int, model: PlackettLuce) -> None:
        self.model = model
        self.ratings = np.full(size, model.mu)
        self.variances = np.full(size, model.sigma**2)

    def update(self, winners: Integers, losers: Integers) -> None:
        both = np.array([winners, losers])
        variances = self.variances[both] + self.model.tau**2
        scale = np.sqrt(variances.sum(axis=0) + 2 * self.model.beta**2)
        surprise = win_chance((self.ratings[losers] - self.ratings[winners]) / scale)
        self.ratings[both] += variances / scale * surprise * [[1], [-1]]
        learnt = (np.sqrt(variances) / scale) ** 3 * surprise * (1 - surprise)
        self.variances[both] = variances * np.maximum(1 - learnt, self.model.kappa)


def checked_openskill(size: int, model: PlackettLuce) -> OpenSkill:
    """Raises AssertionError unless the arrays follow the package through 2,000 games."""
    rng, ours = Random(0), OpenSkill(10, model)
    theirs = [model.rating() for _ in range(10)]
    for _ in range(2000):
        winner, loser = rng.sample(range(10), 2)
        [theirs[winner]], [theirs[loser]] = model.rate([[theirs[winner]], [theirs[loser]]])
        ours.update(np.array([winner]), np.array([loser]))
    np.testing.assert_allclose(ours.ratings, [rating.mu for rating in theirs], rtol=1e-9)
    return OpenSkill(size, model)


def games_to_reach(tau: float, truth: Floats, systems: dict[str, System]) -> tuple[str, int]:
    """The first of the systems whose mean tau gets there, and after how many games."""
    for games, (winners, losers) in enumerate(_random_games(truth), 1):
        for name, system in systems.items():
            system.update(winners, losers)
            if games % GAMES_BETWEEN_FITS == 0:
                ratings = system.ratings.reshape(truth.shape)
                if kendall_tau(truth, ratings).mean() >= tau:
                    return name, games
    raise RuntimeError(f"none of {list(systems)} reached a tau of {tau}")


def best_elo(tau: float, truth: Floats) -> tuple[str, int]:
    return games_to_reach(tau, truth, {f"K={k}": Elo(truth.size, k) for k in K_FACTORS})


def best_openskill(tau: float, truth: Floats) -> tuple[str, int]:
    models = {"default": PlackettLuce(), "tau=0": PlackettLuce(tau=0)}
    return games_to_reach(
        tau, truth, {name: checked_openskill(truth.size, model) for name, model in models.items()}
    )


def _random_games(truth: Floats) -> Iterator[tuple[Integers, Integers]]:
    """One game for each seed at a time. With a fresh deal for each, its luck is just uniform."""
    seeds, bots = truth.shape
    rng = np.random.default_rng(truth.shape)
    offsets, flat = np.arange(seeds) * bots, truth.ravel()
    for _ in range(100_000):
        first = rng.integers(bots, size=seeds)
        second = (first + rng.integers(1, bots, size=seeds)) % bots + offsets
        first += offsets
        lead = (flat[first] - flat[second] + FIRST_SEAT_ELO) / ELO_PER_LOG_ODDS
        won = rng.random(seeds) < win_chance(lead)
        yield np.where(won, first, second), np.where(won, second, first)
