"""Which values to try next. Optuna proposes them, and a `Surface` names the best."""

import math
from collections.abc import Mapping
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

from .surface import Surface

_RANDOM_TRIALS = 16
_TRIALS_BETWEEN_FITS = 8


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
        self._seed, self._asked = seed, 0
        self._study = self._new_study()
        self._surface: Surface | None = None
        self._fitted = 0

    def propose(self) -> Json:
        if len(self.trials) >= max(_RANDOM_TRIALS, self._fitted + _TRIALS_BETWEEN_FITS):
            self._study = self._new_study()
            self._fitted = len(self.trials)
            # Optuna takes results as exact, so it is told the pooled ones.
            means, _ = self.surface.at([trial.values for trial in self.trials])
            self._study.add_trials(
                optuna.trial.create_trial(params=values, distributions=self._space, value=mean)
                for (values, _), mean in zip(self.trials, means, strict=True)
            )
        proposed = self._study.ask(self._space).params
        return {name: _rounded(one, proposed[name]) for name, one in self.parameters.items()}

    def add(self, trial: Trial) -> None:
        self.trials.append(trial)
        self._surface = None

    @property
    def surface(self) -> Surface:
        if self._surface is None:
            tried, results = zip(*self.trials, strict=True)
            self._surface = Surface(self.parameters, tried, results)
        return self._surface

    def _new_study(self) -> optuna.Study:
        seed = (self._seed + len(self.trials)) % 2**32
        sampler = optuna.samplers.TPESampler(seed=seed, multivariate=True, constant_liar=False)
        return optuna.create_study(direction="maximize", sampler=sampler)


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


def _rounded(parameter: Parameter, value: object) -> object:
    """To digits that mean something, as a person will copy them."""
    if parameter.alternatives or not isinstance(value, float):
        return value
    low, high = parameter.min or 0, parameter.max or 0
    digits = 2 - math.floor(math.log10(value if parameter.log else high - low))
    return float(min(max(round(value, digits), low), high))
