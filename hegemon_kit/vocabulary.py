"""What a bot's page calls a game's endings and habits, and what it advises."""

from collections.abc import Mapping
from typing import NamedTuple

from .traits import Traits, optional_module


class EndingWords(NamedTuple):
    title: str
    loss: str
    """Completes "It loses most often…"."""
    advice: str = ""
    habit: str = ""
    """The kind of habit that says what the game was won with."""


_USUAL_ENDINGS = {
    "end": EndingWords("Played out", "in games that are played to the end"),
    "forfeit": EndingWords("Forfeit", "by forfeit"),
    "move_limit": EndingWords("Move limit", "at the move limit"),
}


class Vocabulary(NamedTuple):
    """A symbol is an id in the game's web/symbols.svg, or empty."""

    endings: Mapping[str, EndingWords] = _USUAL_ENDINGS
    wins_with: Mapping[str, str] = {}
    """What a game can be won with, each with its symbol."""
    effects: Mapping[str, str] = {}
    """The habits of the kind "effect", in the order to list them, each with its symbol."""

    def ending(self, reason: str) -> EndingWords:
        words = reason.replace("_", " ")
        return self.endings.get(reason) or EndingWords(words.capitalize(), f"by “{words}”")


def vocabulary_of(game: type[Traits]) -> Vocabulary:
    own = optional_module(game, "vocabulary")
    return own.VOCABULARY if own else Vocabulary()
