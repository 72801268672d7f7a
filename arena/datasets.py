"""Replays as arrays for learning, with one row for each decision."""

from array import array
from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np

from arena.replays.format import InvalidReplay
from arena.replays.replay import Replay
from hegemon_kit.arrays import Encoder
from hegemon_kit.rules import score


class Dataset:
    """For one game at one table size. Rows are kept packed, as they will be saved."""

    def __init__(self, first: Replay) -> None:
        self._table = first.game, len(first.players)
        self._encoder = Encoder(first.start())
        self.games = 0
        self._observations, self._masks = bytearray(), bytearray()
        self._columns: dict[str, array[Any]] = {
            "action": array("i"),
            "seat": array("b"),
            "game": array("i"),
            "score": array("f"),
        }

    def __len__(self) -> int:
        return len(self._columns["action"])

    def add(self, replay: Replay, is_wanted: Callable[[str], bool] = lambda name: True) -> None:
        """`is_wanted` is given a bot's name. Raises InvalidReplay, and then adds nothing."""
        if (replay.game, len(replay.players)) != self._table:
            game, players = self._table
            raise InvalidReplay(
                f"this is {replay.game} for {len(replay.players)}, but the first replay is {game} "
                f"for {players}. One file holds one game at one table size; see --players"
            )
        encoder, wanted = self._encoder, [is_wanted(player.name) for player in replay.players]
        rows = [
            (encoder.observation(game, move.seat), encoder.mask(game, move.seat), move)
            for game, move in zip(replay.positions(), [*replay.moves, None], strict=True)
            if move and wanted[move.seat] and move.seat not in game.forfeited  # not a stand-in's
        ]
        scores = [score(replay.result["ranks"], seat) for seat in range(len(wanted))]
        for observation, mask, move in rows:
            self._observations += observation.data
            self._masks += mask.data
            values = encoder.index(move.seat, move.action), move.seat, self.games, scores[move.seat]
            for column, value in zip(self._columns.values(), values, strict=True):
                column.append(value)
        self.games += bool(rows)

    def save(self, file: BinaryIO) -> None:
        encoder = self._encoder
        np.savez_compressed(
            file,
            observation=np.frombuffer(self._observations, encoder.dtype).reshape(len(self), -1),
            mask=np.frombuffer(self._masks, np.bool_).reshape(len(self), -1),
            **{name: np.asarray(column) for name, column in self._columns.items()},  # type: ignore[arg-type]
        )
