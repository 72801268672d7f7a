"""The one interface through which the rest of Hegemon knows a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

if TYPE_CHECKING:
    from .narration import Narrator

Json = dict[str, Any]
Shuffle = Callable[[list[Any]], None]


class IllegalAction(ValueError):
    """The rules do not allow this now. The game is unchanged."""


class InvalidSetup(ValueError):
    """No game can start from this table size and set-up."""


class Result(NamedTuple):
    reason: str
    ranks: tuple[int, ...]
    details: Json
    """What else this game reports, such as CIV's majorities."""

    def to_json(self) -> Json:
        return {"reason": str(self.reason), "ranks": list(self.ranks), **self.details}


class Game(ABC):
    """One play-through, changed in place by `apply`."""

    __slots__ = ()

    name: ClassVar[str]
    table_sizes: ClassVar[tuple[int, ...]]

    players: int
    seat: int
    """The seat to move."""
    forfeited: frozenset[int]
    result: Result | None
    """None until the game is over."""
    history: list[Any]
    """One private record for each event so far. `events` tells them as a seat saw them."""

    @classmethod
    @abstractmethod
    def deal(cls, players: int, shuffle: Shuffle) -> Json:
        """Make a set-up. It holds all of the game's chance, so that play needs none."""

    @abstractmethod
    def __init__(self, players: int, setup: Json) -> None: ...

    @abstractmethod
    def rules(self) -> Json:
        """The figures that a bot is told at the start."""

    @abstractmethod
    def legal(self) -> tuple[str, ...]:
        """The mover's actions, in a fixed order. Empty only when the game is over."""

    @abstractmethod
    def apply(self, action: str) -> None: ...

    @abstractmethod
    def forfeit(self, *seats: int) -> None:
        """Put these seats out, all at once. The caller plays for them if the game goes on."""

    @abstractmethod
    def view(self, seat: int) -> Json:
        """All that this seat can see now."""

    @abstractmethod
    def events(self, seat: int, since: int = 0) -> list[Json]:
        """What this seat saw happen, from `history[since]` on."""

    @abstractmethod
    def copy(self) -> Self: ...

    def stand_in_action(self) -> str:
        """What a forfeited seat plays."""
        return self.legal()[0]

    def habits(self, seat: int) -> dict[str, int]:
        """Counts of how a seat played this finished game, named "kind/what", for statistics."""
        return {}

    @classmethod
    def narrator(cls, names: Sequence[str]) -> "Narrator":
        """Tells one game between these players in words."""
        from .narration import Narrator  # only now, as bots import the engine and need no words

        return Narrator(names)


def rank(strengths: Sequence[Any], forfeited: Collection[int]) -> tuple[int, ...]:
    """Rank seats from 1, strongest first. Equals share a rank; forfeits share the last."""
    remaining = [strength for seat, strength in enumerate(strengths) if seat not in forfeited]
    return tuple(
        1 + sum(seat in forfeited or other > strength for other in remaining)
        for seat, strength in enumerate(strengths)
    )


def score(ranks: Sequence[int], seat: int) -> float:
    """The share of its opponents that a seat beat, a tie counting half."""
    beaten = sum(other > ranks[seat] for other in ranks)
    tied = ranks.count(ranks[seat]) - 1
    return (beaten + tied / 2) / (len(ranks) - 1)
