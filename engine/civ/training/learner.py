"""The network in floating point, improved by Adam.

A feature's row for a level is the sum of one step for each level up to it, so that what is
learned of a level carries over to the rarer ones above.
"""

import numpy as np

from engine.civ.bots.master.master_bot.features import LEVELS, feature_count, widths
from engine.civ.bots.master.master_bot.network import SCALE, UNITS

from .simulator import Array, Simulator

_WEIGHT_DECAY = 0.05
_STEPS_TO_ROWS = np.tri(LEVELS, dtype=np.float32)


class Learner:
    def __init__(self, simulator: Simulator, random: np.random.Generator) -> None:
        self._simulator = simulator
        shape = (feature_count(simulator.players), LEVELS, UNITS)
        self._steps = random.normal(0, 0.003, shape).astype(np.float32)
        self._momentum, self._variance = np.zeros_like(self._steps), np.zeros_like(self._steps)
        self._updates = 0

    def load(self, weights: bytes, players: int) -> None:
        """Start from the weights for this table size, or for a smaller one."""
        rows = np.frombuffer(weights, "<i2").reshape(-1, LEVELS, UNITS) / SCALE
        steps = np.diff(rows, axis=1, prepend=0)
        for smaller in range(players, self._simulator.players):
            steps = _add_a_seat(steps, smaller)
        self._steps = steps.astype(np.float32)

    def weights(self) -> bytes:
        return bytes(np.rint(_STEPS_TO_ROWS @ self._steps * SCALE).astype("<i2").tobytes())

    def learn(self, levels: Array, targets: Array, rate: float) -> float:
        """One update. Returns the mean squared error before it."""
        by_row, error = self._simulator.gradient(_STEPS_TO_ROWS @ self._steps, levels, targets)
        gradient = _STEPS_TO_ROWS.T @ by_row
        gradient[1:, 0] = 0  # the first step of every feature is always on; one makes a bias
        self._updates += 1
        self._momentum += 0.1 * (gradient - self._momentum)
        self._variance += max(0.002, 1 / self._updates) * (gradient**2 - self._variance)
        self._steps *= 1 - rate * _WEIGHT_DECAY
        self._steps -= rate * self._momentum / (np.sqrt(self._variance) + 1e-6)
        return error


def _add_a_seat(steps: Array, players: int) -> Array:
    """Steps for one more player, who shares in what is known of the last opponent."""
    race = widths(players)[0]
    per_rival = widths(players + 1)[0] - race
    races = steps[: 6 * race].reshape(6, race, LEVELS, UNITS).copy()
    races[:, -per_rival:] *= 0.5
    races = np.concatenate([races, races[:, -per_rival:]], axis=1)
    hand_size = np.zeros_like(steps[:1])
    return np.concatenate([races.reshape(-1, LEVELS, UNITS), steps[6 * race :], hand_size])
