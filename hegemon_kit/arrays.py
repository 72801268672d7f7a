"""A game's positions and actions as numpy arrays, from its encoding."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .game import Game
from .rules import GameError
from .values import as_text


class Encoder:
    """For one game at one table size."""

    def __init__(self, game: Game) -> None:
        self._encoding = encoding = game.encoding()
        self.largest = encoding.LARGEST
        self.dtype = np.int8 if type(self.largest) is int and self.largest < 128 else np.float32
        seats = range(game.players)
        self.actions = [tuple(encoding.action_names(seat, game.players)) for seat in seats]
        """By seat, the action that each index stands for."""
        self._indexes = [_Indexes(actions) for actions in self.actions]
        self.choices, self.features = len(self.actions[0]), len(self.observation(game, 0))

    def observation(self, game: Game, seat: int) -> NDArray[Any]:
        """Made only of what the seat can see."""
        return np.array(self._encoding.encode(game.view(seat), seat), self.dtype)

    def mask(self, game: Game, seat: int) -> NDArray[np.bool_]:
        """Which actions the seat may take now."""
        legal = game.legal_for(seat) if seat in game.to_move() else ()
        if legal is None:
            raise GameError(f"{game.name} does not list its actions, so they cannot be numbered.")
        mask, indexes = bytearray(self.choices), self._indexes[seat]
        for action in legal:
            mask[indexes[action if type(action) is str else _key(action)]] = 1
        return np.frombuffer(mask, np.bool_)

    def index(self, seat: int, action: Any) -> int:
        return self._indexes[seat][_key(action)]


class _Indexes(dict[Hashable, int]):
    def __init__(self, actions: tuple[Any, ...]) -> None:
        super().__init__((_key(action), index) for index, action in enumerate(actions))

    def __missing__(self, key: Hashable) -> int:
        raise GameError(f"The game's encoding has no number for the action {as_text(key)}.")


def _key(action: Any) -> Hashable:
    if isinstance(action, dict):
        return tuple(sorted((str(name), _key(value)) for name, value in action.items()))
    return tuple(map(_key, action)) if isinstance(action, list | tuple) else action
