"""Everything a Python bot needs to play CIV."""

from .rules import Civ, IllegalAction, score

__all__ = ["Civ", "IllegalAction", "score"]
