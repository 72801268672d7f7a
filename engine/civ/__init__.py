"""CIV: Carta Impera Victoria, a card game by Rémi Amy, published by Ludonaute."""

from .game import Civ
from .scoring import Ending

__all__ = ["Civ", "Ending"]
