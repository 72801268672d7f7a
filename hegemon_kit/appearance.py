"""A game as people see it: pictures, words and counts. None of it can change a result."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from .narration import Narrator, chooses
from .rules import Json


class Appearance(ABC):
    __slots__ = ()

    @abstractmethod
    def account(self, seat: int) -> list[Json]:
        """An event for every move and forfeit so far. One that stayed secret has no action."""

    def picture(self, seat: int | None) -> object:
        """The position as SVG, for a seat or for None, who sees all. `str` gives its text."""
        return None

    def position_text(self, seat: int | None) -> str | None:
        """What the viewer shows if there is no picture. By default it shows the views."""
        return None

    def current_scores(self) -> list[float] | None:
        """By seat, if the game keeps a score."""
        return None

    def habits(self, seat: int) -> dict[str, int]:
        """Counts of how a seat played this finished game, named "kind/what", for statistics."""
        return {}

    @classmethod
    def rules_page(cls) -> str | None:
        """As Markdown, for a game that has no rules.md."""
        return None

    @classmethod
    def narrator(cls, names: Sequence[str]) -> Narrator:
        """Tells one game between these players in words."""
        return Narrator(names, cls.action_in_words)

    @staticmethod
    def action_in_words(action: Any) -> str:
        """What a move does, to follow the mover's name."""
        return chooses(action)
