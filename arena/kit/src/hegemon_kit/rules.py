"""The engine's names, imported so that both type checkers and Python can find them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.civ import Civ, actions, cards
    from engine.game import IllegalAction, Json, score
else:
    from .engine.civ import Civ, actions, cards
    from .engine.game import IllegalAction, Json, score

__all__ = ["Civ", "IllegalAction", "Json", "actions", "cards", "score"]
