"""Self-play and learning, in turns."""

from collections.abc import Iterator

import numpy as np

from engine.civ.bots.master.master_bot.features import feature_count

from .learner import Learner
from .simulator import Simulator

POSITIONS_A_ROUND = 8192
_REMEMBERED_ROUNDS = 24
_UPDATES_A_ROUND = 16
_BATCH = 2048
# The rate starts high: at a much lower one, self-play sticks to the first strategy that it finds.
FRESH_RATE = 0.0008
_LAST_RATE = 0.00001


def train(
    simulator: Simulator,
    learner: Learner,
    rounds: int,
    random: np.random.Generator,
    first_rate: float = FRESH_RATE,
) -> Iterator[int]:
    """After each round, yield how many games it played."""
    memory = _REMEMBERED_ROUNDS * POSITIONS_A_ROUND
    levels = np.empty((memory, feature_count(simulator.players)), np.uint8)
    targets = np.empty(memory, np.float32)
    for done, rate in enumerate(np.linspace(first_rate, _LAST_RATE, rounds).tolist()):
        seed = int(random.integers(2**31))
        start = done * POSITIONS_A_ROUND % memory
        oldest = slice(start, start + POSITIONS_A_ROUND)
        games = simulator.self_play(learner.weights(), seed, levels[oldest], targets[oldest])
        filled = min(memory, (done + 1) * POSITIONS_A_ROUND)
        for batch in random.integers(filled, size=(_UPDATES_A_ROUND, _BATCH)):
            learner.learn(levels[batch], targets[batch], rate)
        yield games
