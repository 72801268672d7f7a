"""Actions as people read them in a list."""

from collections.abc import Sequence
from typing import Any

from engine.actions import as_json, as_text
from engine.game import Game, Json


def action_names(game: Game, view: Json, legal: Sequence[Any]) -> list[str]:
    """The game's own short names, such as "Nf3", or else what each action does."""
    names = game.narrator([""] * game.players).names_of(view, legal)
    return [
        game.action_in_words(action).removeprefix("chooses ") if name == as_text(action) else name
        for action, name in zip(as_json(legal), names, strict=True)
    ]
