"""Replays as arrays for learning, with one row for each decision."""

from array import array
from collections.abc import Callable
from itertools import islice
from typing import Any, BinaryIO

import numpy as np

from arena.replays.format import InvalidReplay
from arena.replays.replay import Replay
from arena.results import GameResult, Scoring
from arena.seating import Layout
from hegemon_kit.arrays import Encoder
from hegemon_kit.rules import score


class Dataset:
    """For one game at one table size. Rows are kept packed, as they will be saved."""

    def __init__(self, first: Replay) -> None:
        self._table = first.game, len(first.players)
        self._encoder = Encoder(first.start())
        self._observations, self._masks = bytearray(), bytearray()
        self._columns: dict[str, array[Any]] = {
            "action": array("i"),
            "seat": array("b"),
            "game": array("i"),
        }
        self._scoring = Scoring(first.start().contest_shape)
        self._results: list[GameResult] = []

    @property
    def games(self) -> int:
        return len(self._results)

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
        steps = zip(replay.positions(), [*replay.moves, None], strict=True)
        rows = [
            (encoder.observation(game, move.seat), encoder.mask(game, move.seat), move)
            for game, move in islice(steps, replay.opening, None)
            if move and wanted[move.seat] and move.seat not in game.forfeited  # not a stand-in's
        ]
        for observation, mask, move in rows:
            self._observations += observation.data
            self._masks += mask.data
            values = encoder.index(move.seat, move.action), move.seat, self.games
            for column, value in zip(self._columns.values(), values, strict=True):
                column.append(value)
        result = GameResult.from_replay(0, replay, True, Layout.of(self._scoring.shape))
        self._scoring.see(result)
        self._results += [result] * bool(rows)

    def _scores(self) -> list[float]:
        """What each row's side played for, with higher always better."""
        scoring, shape = self._scoring, self._scoring.shape
        by_game = [
            [score(game.ranks, side) for side in range(len(shape.sides))]
            if shape.ranked_by == "wins"
            else [scoring.sign * points for points in scoring.points(game)]
            for game in self._results
        ]
        sides = [shape.side_of(seat) for seat in range(self._table[1])]
        rows = zip(self._columns["game"], self._columns["seat"], strict=True)
        return [by_game[game][sides[seat]] for game, seat in rows]

    def save(self, file: BinaryIO) -> None:
        encoder = self._encoder
        np.savez_compressed(
            file,
            observation=np.frombuffer(self._observations, encoder.dtype).reshape(len(self), -1),
            mask=np.frombuffer(self._masks, np.bool_).reshape(len(self), -1),
            score=np.array(self._scores(), np.float32),
            **{name: np.asarray(column) for name, column in self._columns.items()},  # type: ignore[arg-type]
        )
