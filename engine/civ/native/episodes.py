"""A CivEpisode of civ.h: a game for one learning agent, with the other seats played in C."""

import ctypes
from collections.abc import Sequence
from typing import Any

_GAME_BYTES, _RANKS_AT, _MAX_NUMBERS, _SEATS = 253, 143, 116, 4


class _Struct(ctypes.Structure):
    _fields_ = (
        ("game", ctypes.c_uint8 * _GAME_BYTES),
        ("seat", ctypes.c_uint8),
        ("observation", ctypes.c_uint8 * _MAX_NUMBERS),
        ("mask", ctypes.c_uint8 * _MAX_NUMBERS),
        ("policies", ctypes.c_void_p * _SEATS),
        ("random", ctypes.c_uint64),
    )


class Episode:
    """`observation` and `mask` are buffers that each step writes again, with room to spare."""

    def __init__(
        self, model: Any, game: bytes, seat: int, policies: Sequence[str], seed: int
    ) -> None:
        struct = _Struct(seat=seat, random=seed)
        ctypes.memmove(struct.game, game, _GAME_BYTES)
        for place, name in enumerate(policies):
            struct.policies[place] = ctypes.cast(model[f"civ_{name}_policy"], ctypes.c_void_p)
        self.observation, self.mask = struct.observation, struct.mask
        self._ranks = memoryview(struct.game).cast("B")[_RANKS_AT:][: len(policies)]
        self._pointer, self._step = ctypes.byref(struct), model.civ_step
        model.civ_play_on(self._pointer)

    def step(self, index: int) -> bool:
        return bool(self._step(self._pointer, index))

    def ranks(self) -> Sequence[int] | None:
        return self._ranks.tolist() if self._ranks[0] else None
