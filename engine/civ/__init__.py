"""CIV: Carta Impera Victoria, a card game by Rémi Amy, published by Ludonaute."""

from .scoring import Ending
from .state import Civ

__all__ = ["Civ", "Ending"]
