"""One game from a learning agent's seat, played in Python or by the game's compiled model."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Encoder
from .game import Game
from .local_games import Bot, LocalGame
from .rules import Result
from .traits import optional_module


def start_episode(
    game: Game, seat: int, bots: Sequence[Bot], encoder: Encoder, random: Random
) -> "PythonEpisode | CompiledEpisode":
    """`bots` has one for every seat. The agent takes the place of its seat's."""
    native = optional_module(type(game), "native")
    policies: dict[Bot, str] = {f"house:{name}": name for name in native.POLICIES} if native else {}
    if all(isinstance(bot, str) and bot in policies for bot in bots):
        names = [policies[bot] for bot in bots]
        if episode := native.episode(game, seat, names, random.getrandbits(64)):
            return CompiledEpisode(episode, encoder)
    others = [None if place == seat else bot for place, bot in enumerate(bots)]
    return PythonEpisode(LocalGame(game, others, random), seat, encoder)


class PythonEpisode:
    def __init__(self, local: LocalGame, seat: int, encoder: Encoder) -> None:
        self._local, self._seat, self._encoder = local, seat, encoder
        self._game = local.playthrough.game
        local.play_on()

    def observation(self) -> NDArray[Any]:
        return self._encoder.observation(self._game, self._seat)

    def mask(self) -> NDArray[np.bool_]:
        return self._encoder.mask(self._game, self._seat)

    def step(self, index: int) -> bool:
        """Whether the action was legal. If so, the bots have answered it."""
        action = self._encoder.actions[self._seat][index]
        if self._local.playthrough.answer(self._seat, action) is not None:
            return False
        self._local.play_on()
        return True

    def result(self) -> Result | None:
        return self._game.result


class CompiledEpisode:
    def __init__(self, episode: Any, encoder: Encoder) -> None:
        self.observation = np.frombuffer(episode.observation, encoder.dtype, encoder.features).copy
        self.mask = np.frombuffer(episode.mask, np.bool_, encoder.choices).copy
        self.step, self._ranks = episode.step, episode.ranks

    def result(self) -> Result | None:
        return Result("", tuple(ranks), {}) if (ranks := self._ranks()) else None
