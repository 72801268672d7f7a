"""What a game that OpenSpiel plays shares with one that is only read from its replay."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from hegemon_kit.bases import RulesGame
from hegemon_kit.game import FORFEIT, Game, Json, Shuffle

from . import PREFIX
from .traits import Traits

if TYPE_CHECKING:
    from hegemon_kit.narration import Narrator

RESIGN = "resign"
"""An action that is never listed. The referee makes it for an engine that gives up."""
_COLOR_CODE = re.compile(r"\x1b\[[\d;]*m")


class TextGame(Game):
    """A game whose positions are text and whose moves have names. Its `history` holds events."""

    traits: ClassVar[Traits]
    credit = "The game is OpenSpiel's, under the Apache License 2.0."

    @abstractmethod
    def text(self, seat: int | None) -> str:
        """The position for a seat, or for None, who sees all."""

    def choices(self, seat: int | None) -> dict[int, str]:
        """The seat's legal actions, each with a name that says its cells on the board."""
        return {}

    @classmethod
    def deal(cls, players: int, shuffle: Shuffle) -> Json:
        return cls.new_setup(players, shuffle)

    @classmethod
    def new_setup(cls, players: int, shuffle: Shuffle, options: Json | None = None) -> Json:
        return {**RulesGame.new_setup(players, shuffle), "options": cls.all_options(options)}

    def position_text(self, seat: int | None) -> str:
        return without_colors(self.text(seat))

    def picture(self, seat: int | None) -> object:
        from .boards import BOARDS, Position

        if not (draw := BOARDS.get(self.name.removeprefix(PREFIX))):
            return None
        last = next((event["name"] for event in reversed(self.history) if "name" in event), "")
        text = self.text(None)
        return draw(Position(text, last, seat, self.choices(seat))) if text else None

    @classmethod
    def narrator(cls, names: Sequence[str]) -> "Narrator":
        from .words import TextNarrator

        return TextNarrator(names, cls.traits)

    def _record_forfeit(self, seats: Sequence[int]) -> None:
        self._check_forfeit(seats)
        self.forfeited = self.forfeited.union(seats)
        self.history += [{"seat": seat, "action": FORFEIT} for seat in seats]

    @staticmethod
    def action_in_words(action: Any) -> str:
        return "resigns" if action == RESIGN else Game.action_in_words(action)


def without_colors(text: str) -> str:
    return _COLOR_CODE.sub("", text).strip("\n")
