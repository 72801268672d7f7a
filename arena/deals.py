"""All of a game's chance, drawn from one secret by a method that anyone can repeat.

docs/protocol.md states the method. It uses HMAC-SHA-256 alone, so it is the same in every
language and Python release, and the cards that a bot sees tell it nothing of the rest.
"""

import hmac
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Annotated, Any, Self

import msgspec

from hegemon_kit.game import Game
from hegemon_kit.rules import Json

MAX_RANDOM_MOVES = 100


class Opening(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    moves: list[Any] = []
    position: str = ""
    """In chess, the FEN from which they are played."""

    def in_setup(self, setup: Json) -> Json:
        return setup | {"position": self.position} if self.position else setup


class Openings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What stands in for the deal in a game without chance: random moves, or a line of a book."""

    moves: Annotated[int, msgspec.Meta(ge=0, le=MAX_RANDOM_MOVES)] = 0
    book: tuple[Opening, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.moves or self.book)

    def __hash__(self) -> int:
        return hash((self.moves, len(self.book)))

    def __str__(self) -> str:
        size = len(self.book) or self.moves
        words = f"a book of {size:,} line" if self.book else f"{size} random move"
        return words + "s" * (size > 1) if size else "none"


def derive(secret: bytes, label: str) -> bytes:
    return hmac.digest(secret, label.encode(), "sha256")


@dataclass(frozen=True)
class Deal:
    secret: bytes

    @classmethod
    def fresh(cls) -> Self:
        return cls(secrets.token_bytes(32))

    @classmethod
    def numbered(cls, secret: bytes, number: int) -> Self:
        """One of the deals that a tournament's or a contest's secret gives."""
        return cls(derive(secret, f"deal {number}"))

    @classmethod
    def from_seed(cls, seed: int, number: int) -> Self:
        """For repeatable local play. A bot could guess a seed, so the site never rates these."""
        return cls.numbered(str(seed).encode(), number)

    def setup(self, game: type[Game], players: int, options: Json | None = None) -> Json:
        draws = self._draws()

        def shuffle(cards: list[Any]) -> None:
            for last in range(len(cards) - 1, 0, -1):
                chosen = next(draws) % (last + 1)
                cards[last], cards[chosen] = cards[chosen], cards[last]

        return game.new_setup(players, shuffle, options)

    def bot_seed(self, seat: int) -> int:
        """The same in every game of this deal, so that even the bots' own luck cancels out."""
        return int.from_bytes(derive(self.secret, f"bot_seed {seat}")[:4]) >> 1

    def _draws(self) -> Iterator[int]:
        # With 256 bits a draw, the bias of taking a remainder is too small to measure.
        return (int.from_bytes(derive(self.secret, f"shuffle {number}")) for number in count())
