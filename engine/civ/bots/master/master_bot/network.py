"""A network with one hidden layer, fast enough in plain Python for a search.

The hidden layer is a sum of rows, one for each feature's level. A row is packed into one long
integer with a lane for each unit, so a single `+` adds all units at once. The output weights are
multiplied into the rows, which leaves only their signs: the first half of the units speak for
the seat, the second half against it.
"""

import gzip
from collections.abc import Callable
from functools import cache, partial
from math import exp
from pathlib import Path

from hegemon_kit import cards

from . import features

UNITS = 64
SCALE = 2048
"""Weights are stored as whole multiples of 1 / SCALE."""

_LANE = 24
_LANE_MASK = (1 << _LANE) - 1
_LOW_BITS = sum(1 << _LANE * unit for unit in range(UNITS))
_SIGN_BITS = _LOW_BITS << _LANE - 1
_HALF = _LANE * UNITS // 2
_FIRST_HALF = (1 << _HALF) - 1
_CACHE_SIZE = 4000


class Group(dict[tuple[int, ...], int]):
    """The summed rows of a group of features, by the numbers that the group is a function of."""

    def __init__(self, describe: Callable[..., list[int]], rows: list[list[int]]) -> None:
        self.describe = describe
        self._rows = rows

    def __missing__(self, key: tuple[int, ...]) -> int:
        if len(self) > _CACHE_SIZE:
            self.clear()
        total = self[key] = sum(map(list.__getitem__, self._rows, self.describe(*key)))
        return total


class Network:
    def __init__(self, players: int, weights: bytes) -> None:
        """`weights` are little-endian 16-bit integers, by feature, level and unit."""
        rows = _pack(weights)
        tables = (rows[at : at + features.LEVELS] for at in range(0, len(rows), features.LEVELS))

        def group(describe: Callable[..., list[int]], width: int) -> Group:
            return Group(describe, [next(tables) for _ in range(width)])

        race, supply, tempo = features.widths(players)
        self.races = [group(partial(features.race, players), race) for _ in cards.DOMAINS]
        self.supplies = [group(features.supply, supply) for _ in cards.DOMAINS]
        self.discard = group(features.discard, len(cards.DOMAINS))
        self.tempo = group(features.tempo, tempo)


def expected_score(hidden: int) -> float:
    """From a sum of rows to the network's output, between 0 and 1."""
    lifted = hidden + _SIGN_BITS  # now a lane's top bit is set unless the lane was negative
    positive = lifted & _SIGN_BITS
    active = lifted & positive - (positive >> _LANE - 1)
    # A number modulo 2**n - 1 is the sum of its n-bit digits.
    against, in_favour = (active >> _HALF) % _LANE_MASK, (active & _FIRST_HALF) % _LANE_MASK
    return 1 / (1 + exp((against - in_favour) / SCALE))


def _pack(weights: bytes) -> list[int]:
    """Widen each weight to a lane. By slices, as this is done on the clock in every game."""
    lane_bytes = _LANE // 8
    lanes = bytearray(len(weights) // 2 * lane_bytes)
    lanes[0::lane_bytes], lanes[1::lane_bytes] = weights[0::2], weights[1::2]
    size, signs = UNITS * lane_bytes, _LOW_BITS << 15
    rows = (int.from_bytes(lanes[at : at + size], "little") for at in range(0, len(lanes), size))
    return [row - 2 * (row & signs) for row in rows]


def weights_file(players: int) -> Path:
    return Path(__file__).with_name(f"weights{players}.gz")


@cache
def trained_network(players: int) -> Network:
    return Network(players, gzip.decompress(weights_file(players).read_bytes()))
