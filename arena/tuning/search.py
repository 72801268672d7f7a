"""Which values to try next. A `Surface` pools the results so far, and Optuna searches it."""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from arena.bundles.parameters import Parameter
from hegemon_kit.rules import Json

from .surface import Array, Surface, place_of, value_at

_RANDOM_TRIALS = 24
_OF_EACH_KIND = 4  # proposals between two fits
_CANDIDATES = 200


class Trial(NamedTuple):
    values: Json
    result: float
    """Against the old values. Higher is better."""


class Search:
    def __init__(self, parameters: Mapping[str, Parameter], seed: int) -> None:
        """Each must have bounds or choices."""
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        self.parameters, self.trials = parameters, list[Trial]()
        self._space = {name: _distribution(one) for name, one in parameters.items()}
        self._seed, self._proposed, self._coming = seed, 0, list[Json]()
        self._surface: Surface | None = None

    def propose(self) -> Json:
        """It need not wait for the results of earlier proposals."""
        self._proposed += 1
        random = Random(f"{self._seed} {len(self.trials)} {self._proposed}")
        if len(self.trials) < _RANDOM_TRIALS:
            return self._anywhere(random)
        self._coming = self._coming or self._near_the_best(random) + self._further_off(random)
        return self._coming.pop()

    def add(self, trial: Trial) -> None:
        self.trials.append(trial)
        self._surface = None

    @property
    def surface(self) -> Surface:
        if self._surface is None:
            tried, results = zip(*self.trials, strict=True)
            self._surface = Surface(self.parameters, tried, results)
        return self._surface

    def _near_the_best(self, random: Random) -> list[Json]:
        """Optuna takes results as exact, so it is told the pooled ones."""
        sampler = optuna.samplers.TPESampler(
            seed=random.getrandbits(32), multivariate=True, n_ei_candidates=1
        )
        study = optuna.create_study(direction="maximize", sampler=sampler)
        tried = [trial.values for trial in self.trials]
        study.add_trials(
            optuna.trial.create_trial(params=values, distributions=self._space, value=hope)
            for values, hope in zip(tried, self._hopes(tried), strict=True)
        )
        proposals = (study.ask(self._space).params for _ in range(_OF_EACH_KIND))
        return [{name: self._rounded(name, one[name]) for name in one} for one in proposals]

    def _further_off(self, random: Random) -> list[Json]:
        """Alone, Optuna would crowd round an early piece of luck, and learn no slope."""
        points = [self._anywhere(random) for _ in range(_CANDIDATES)]
        hopeful = (-self._hopes(points)).argsort()[: _CANDIDATES // 8].tolist()
        return [points[at] for at in random.sample(hopeful, _OF_EACH_KIND)]

    def _hopes(self, points: list[Json]) -> Array:
        means, deviations = self.surface.at(points)
        return means + deviations

    def _anywhere(self, random: Random) -> Json:
        return {name: value_at(one, random.random()) for name, one in self.parameters.items()}

    def _rounded(self, name: str, value: object) -> object:
        parameter = self.parameters[name]
        return value if parameter.alternatives else value_at(parameter, place_of(parameter, value))


def is_open(parameter: Parameter) -> bool:
    """Whether it has other values to try."""
    return len(parameter.alternatives) > 1 or parameter.min != parameter.max


def _distribution(parameter: Parameter) -> BaseDistribution:
    if parameter.alternatives:
        return CategoricalDistribution(parameter.alternatives)
    low, high = parameter.min or 0, parameter.max or 0
    if parameter.kind is int:
        return IntDistribution(int(low), int(high), log=parameter.log)
    return FloatDistribution(low, high, log=parameter.log)
