"""What a game that OpenSpiel plays shares with one that is only read from its replay."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from hegemon_kit.narration import Narrator
from hegemon_kit.rounds import RoundGame

from .traits import PREFIX, KnownGame
from .words import TextNarrator, in_words, without_colors


class TextGame(RoundGame):
    """A game whose positions are text and whose moves have names."""

    traits: ClassVar[KnownGame]
    credit = "OpenSpiel's games are under the Apache License 2.0."

    @abstractmethod
    def text(self, seat: int | None) -> str:
        """The position for a seat, or for None, who sees all."""

    def choices(self, seat: int | None) -> dict[int, str]:
        """The seat's legal actions, each with a name that says its cells on the board."""
        return {}

    def position_text(self, seat: int | None) -> str:
        return without_colors(self.text(seat))

    def picture(self, seat: int | None) -> object:
        from .boards import BOARDS, BoardView

        if not (draw := BOARDS.get(self.name.removeprefix(PREFIX))):
            return None
        last = next((event["name"] for event in reversed(self.history) if "name" in event), "")
        text = self.text(None)
        return draw(BoardView(text, last, seat, self.choices(seat))) if text else None

    @classmethod
    def narrator(cls, names: Sequence[str]) -> Narrator:
        return TextNarrator(names, cls.traits)

    action_in_words = staticmethod(in_words)
