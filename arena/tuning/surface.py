"""Pools noisy trials into one smooth guess at how good any values are: a Gaussian process.

A trial has few games, so the one with the best result is mostly the luckiest.
"""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from arena.bundles.parameters import Parameter, Value
from hegemon_kit.rules import Json

Array = NDArray[np.float64]

_REACHES = (0.15, 0.3, 0.6, 1.2, 5.0)  # how far a trial tells of others, in a parameter's range
_NOISES = (0.01, 0.1, 0.3, 1.0, 3.0, 10.0)  # its variance, against that of the true results
_USUAL_REACH = 0.5
_CAUTION = 0.5  # standard deviations
_TRIALS_FOR_A_LEADER = 6


class Surface:
    def __init__(
        self, parameters: Mapping[str, Parameter], tried: Sequence[Json], results: Sequence[float]
    ) -> None:
        """A higher result is better."""
        self._parameters, self._tried = parameters, tried
        self._results = np.array(results, float)
        self._mean = float(self._results.mean())
        self._gaps = self._gaps_to(tried)
        self._settings = np.array([*[_USUAL_REACH] * len(parameters), 1.0])
        for _ in range(2):
            for place in reversed(range(len(self._settings))):
                self._improve(place, _REACHES if place < len(parameters) else _NOISES)
        self._inverse = np.linalg.inv(self._covariance(self._settings))
        self._weights = self._inverse @ (self._results - self._mean)
        self._variance = (self._results - self._mean) @ self._weights / len(tried)

    def at(self, points: Sequence[Json]) -> tuple[Array, Array]:
        """The expected results, and their standard deviations."""
        likeness = _likeness(self._gaps_to(points), self._settings)
        unknown = 1 - ((likeness @ self._inverse) * likeness).sum(axis=1)
        return self._mean + likeness @ self._weights, np.sqrt(self._variance * unknown.clip(0))

    def best(self) -> Json:
        """The middle of the best trials, which is steadier than any one, unless it is in a dip."""
        means, deviations = self.at(self._tried)
        order = np.argsort(_CAUTION * deviations - means)
        first, leaders = int(order[0]), order[: len(order) // _TRIALS_FOR_A_LEADER + 1]
        middle: Json = self._tried[first] | {
            name: value_at(one, fmean(place_of(one, self._tried[at][name]) for at in leaders))
            for name, one in self._parameters.items()
            if not one.alternatives
        }
        is_as_good = self.at([middle])[0][0] >= means[first] - _CAUTION * deviations[first]
        return middle if is_as_good else self._tried[first]

    def _gaps_to(self, points: Sequence[Json]) -> Array:
        """Squared, by point, trial and parameter."""
        gaps = []
        for name, parameter in self._parameters.items():
            own, tried = (
                [place_of(parameter, p[name]) for p in ps] for ps in (points, self._tried)
            )
            gap = np.subtract.outer(own, tried)
            gaps.append(np.abs(np.sign(gap)) if parameter.alternatives else gap**2)
        return np.stack(gaps, axis=-1)

    def _covariance(self, settings: Array) -> Array:
        return _likeness(self._gaps, settings) + float(settings[-1]) * np.eye(len(self._tried))

    def _improve(self, place: int, values: Sequence[float]) -> None:
        candidates = np.tile(self._settings, (len(values), 1))
        candidates[:, place] = values
        self._settings = max(candidates, key=self._plausibility)

    def _plausibility(self, settings: Array) -> float:
        covariance, centred = self._covariance(settings), self._results - self._mean
        misfit = centred @ np.linalg.solve(covariance, centred) + 1e-300
        oddness = (np.log(settings[:-1] / _USUAL_REACH) ** 2).sum()
        return -float(len(centred) * np.log(misfit) + np.linalg.slogdet(covariance)[1] + oddness)


def _likeness(gaps: Array, settings: Array) -> Array:
    distance = np.sqrt(5 * gaps @ settings[:-1] ** -2.0)  # Matérn 5/2
    likeness: Array = (1 + distance + distance**2 / 3) * np.exp(-distance)
    return likeness


def place_of(parameter: Parameter, value: object) -> float:
    """From 0 at its first value to 1 at its last."""
    if choices := parameter.alternatives:
        return choices.index(value) / max(len(choices) - 1, 1)
    assert isinstance(value, int | float)
    low, high = parameter.min or 0, parameter.max or 0
    if parameter.log:
        return math.log(value / low) / math.log(high / low)
    return (value - low) / (high - low)


def value_at(parameter: Parameter, place: float) -> Value:
    """The reverse of `place_of`, to digits that mean something, as a person will copy them."""
    if choices := parameter.alternatives:
        return choices[min(int(place * len(choices)), len(choices) - 1)]
    low, high = parameter.min or 0, parameter.max or 0
    value = low * (high / low) ** place if parameter.log else low + (high - low) * place
    if parameter.kind is int:
        return round(value)
    digits = 2 - math.floor(math.log10(value if parameter.log else high - low))
    return float(min(max(round(value, digits), low), high))
