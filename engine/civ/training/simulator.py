"""Compiles self_play.cpp, and calls it."""

import ctypes
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.civ.bots.master.master_bot.features import LEVELS
from engine.civ.bots.master.master_bot.network import SCALE, UNITS
from engine.civ.native import as_struct
from hegemon_kit import Civ

Array = NDArray[Any]


class Simulator:
    def __init__(self, players: int) -> None:
        self.players = players
        flags = ["-std=c++17", "-O3", "-march=native", "-ffast-math", "-shared", "-fPIC"]
        flags += [f"-DUNITS={UNITS}", f"-DLEVELS={LEVELS}", f"-DSCALE={SCALE}"]
        source = Path(__file__).with_name("self_play.cpp")
        with tempfile.TemporaryDirectory() as folder:
            library = f"{folder}/self_play.so"
            compiler = os.environ.get("CXX", "g++")
            subprocess.run([compiler, *flags, source, "-o", library], check=True)
            self._library = ctypes.CDLL(library)
        for name in ("duel", "add_gradient", "best_sure_value"):
            getattr(self._library, name).restype = ctypes.c_float

    def self_play(self, weights: bytes, seed: int, levels: Array, targets: Array) -> int:
        """Fill the arrays with new positions' features and targets. Returns the games played."""
        games: int = self._library.self_play(
            self.players, weights, seed, len(targets), levels.ctypes, targets.ctypes
        )
        return games

    def duel(self, ours: bytes, theirs: bytes, games: int) -> float:
        """The score of one set of weights among copies of another."""
        return float(self._library.duel(self.players, ours, theirs, games // self.players))

    def gradient(self, rows: Array, levels: Array, targets: Array) -> tuple[Array, float]:
        """The mean gradient of the log loss by `rows`, and the mean squared error."""
        gradient, count = np.zeros_like(rows), len(targets)
        error = self._library.add_gradient(
            self.players, rows.ctypes, count, levels.ctypes, targets.ctypes, gradient.ctypes
        )
        return gradient / count, error / count

    def best_sure_value(self, weights: bytes, game: Civ) -> float:
        """What the trainer makes of a turn's start, to hold against the real planner."""
        return float(self._library.best_sure_value(weights, as_struct(game)))
