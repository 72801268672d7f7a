"""Which games make a match: who sits where in each, and on which deal.

A match has a slot for each side of the game, and an entry in each slot. It has as many games, so
that every slot plays every side. Archives and stored games are read by these rules, so a change to
them needs a new name beside the old.
"""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple, Self, TypeVar

from arena.deals import Deal, derive
from hegemon_kit.game import Game
from hegemon_kit.sides import Shape
from hegemon_kit.statistics import pairs_deals

T = TypeVar("T")


class Dealing(StrEnum):
    PAIRED = "paired"
    """All the games of a match have its deal, so that the deal's luck cancels."""
    FRESH = "fresh"
    """Each has its own. A bot chooses when its game ends, and can read the clock in the next one.
    That carries a few bits, which may be a whole hand."""

    @staticmethod
    def of(rules: type[Game]) -> "Dealing":
        return Dealing.PAIRED if pairs_deals(rules) else Dealing.FRESH

    def deal(self, of_match: Deal, game: int) -> Deal:
        return of_match if self is Dealing.PAIRED else Deal(derive(of_match.secret, f"game {game}"))


class Layout(NamedTuple):
    """The seatings of a match. Slots, sides, seats and games count from 0.

    Make it with `Layout.of(shape)`. A solo or cooperative match has one slot and one game.
    `Layout(players)` makes each seat a side, as it was in all games stored before there were teams.
    """

    players: int
    teams: tuple[tuple[int, ...], ...] = ()
    """The seats of each side. Empty if each seat is a side."""

    @classmethod
    def of(cls, shape: Shape) -> Self:
        return cls(sum(map(len, shape.sides)), shape.sides if shape.has_teams else ())

    @property
    def slots(self) -> int:
        return len(self.teams) or self.players

    @property
    def games(self) -> int:
        return self.slots

    def seats(self, slot: int, game: int) -> tuple[int, ...]:
        """From one game to the next, every slot moves one side earlier."""
        side = (slot - game) % self.slots
        return self.teams[side] if self.teams else (side,)

    def seated(self, by_slot: Sequence[T], game: int) -> list[T]:
        """By seat. A slot's entry stands in each seat of its side.

        With one side, several entries may share it as partners. They take its seats in turn.
        """
        if self.slots == 1:
            return [by_slot[seat % len(by_slot)] for seat in range(self.players)]
        slots = {seat: slot for slot in range(self.slots) for seat in self.seats(slot, game)}
        return [by_slot[slots[seat]] for seat in range(self.players)]

    def by_slot(self, by_seat: Sequence[T], game: int) -> list[T]:
        """From the first seat of each side."""
        return [by_seat[self.seats(slot, game)[0]] for slot in range(self.slots)]

    def seatings(
        self, by_slot: Sequence[T], deal: Deal, dealing: Dealing
    ) -> Iterator[tuple[list[T], Deal]]:
        """Each game of a match: who is in each seat, and its deal."""
        for game in range(self.games):
            yield self.seated(by_slot, game), dealing.deal(deal, game)
