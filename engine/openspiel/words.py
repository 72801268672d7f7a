"""An OpenSpiel game in words: the names of its moves, and its positions as it prints them."""

import re
from collections.abc import Sequence
from typing import Any

from hegemon_kit.narration import Narrator, chooses
from hegemon_kit.rules import Json

from .traits import KnownGame

RESIGN = "resign"
"""An action that is never listed. The referee makes it for an engine that gives up."""
_COLOR_CODE = re.compile(r"\x1b\[[\d;]*m")


class TextNarrator(Narrator):
    def __init__(self, names: Sequence[str], traits: KnownGame) -> None:
        super().__init__(names, in_words)
        self._sides = traits.sides[: len(names)]
        self.goal = " ".join([traits.goal, *map(self._side, range(len(self._sides)))]).strip()

    def deed(self, event: Json) -> str:
        if "name" not in event or event["action"] == RESIGN:
            return super().deed(event)
        return f"plays {_one_line(event['name'])}"

    def opening(self, view: Json, seat: int) -> list[str]:
        return [self._side(seat)] if seat < len(self._sides) else []

    def position(self, view: Json, seat: int | None) -> list[str]:
        return [] if seat is None else without_colors(view["text"]).splitlines()

    def names_of(self, view: Json, legal: Sequence[Any]) -> list[str]:
        return [_one_line(name) for name in view["names"]]

    def _side(self, seat: int) -> str:
        return f"{self.names[seat]} plays {self._sides[seat]}."


def in_words(action: Any) -> str:
    return "resigns" if action == RESIGN else chooses(action)


def without_colors(text: str) -> str:
    return _COLOR_CODE.sub("", text).strip("\n")


def _one_line(name: str) -> str:
    return " ".join(without_colors(name).split())
