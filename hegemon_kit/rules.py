"""The small interface through which a game is played, and what a game ends with."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from .values import as_text, find

Json = dict[str, Any]

FORFEIT = "forfeit"
"""The action of the event that puts a seat out, and the reason of a game that ends so."""


class GameError(Exception):
    """A game's own code is at fault, and no bot is. The message is for the game's author."""

    after_seats: tuple[int, ...] = ()
    """Those whose answers it had just been given, where that is known."""


class IllegalAction(ValueError):
    """The rules do not allow this now. The game is unchanged."""


class InvalidSetup(ValueError):
    """No game can start from this table size and set-up."""


class Result(NamedTuple):
    reason: str
    ranks: tuple[int, ...]
    details: Json
    """What else this game reports, such as its scores."""

    def to_json(self) -> Json:
        return {"reason": str(self.reason), "ranks": list(self.ranks), **self.details}


class GameRules(ABC):
    """One game, changed in place by `apply`. It is all that a `Playthrough` needs."""

    __slots__ = ()

    players: int
    seat: int
    """The seat whose action `apply` takes next."""
    forfeited: frozenset[int]
    result: Result | None
    """None until the game is over."""
    forfeits_by_referee: Mapping[int, str] = {}
    """The seats that the rules themselves have put out, each with a reason for its author."""

    @abstractmethod
    def rules(self) -> Json:
        """The figures that a bot is told at the start."""

    @abstractmethod
    def view(self, seat: int) -> Json:
        """All that this seat can see now."""

    @abstractmethod
    def events(self, seat: int, since: int = 0) -> list[Json]:
        """What this seat saw happen."""

    @abstractmethod
    def event_count(self) -> int:
        """The `since` from which `events` will tell only what happens next."""

    @abstractmethod
    def legal_for(self, seat: int) -> tuple[Any, ...] | None:
        """The actions of a seat in `to_move`, in a fixed order. None if too many to list."""

    @abstractmethod
    def apply(self, action: Any) -> None: ...

    @abstractmethod
    def forfeit(self, *seats: int) -> None:
        """Put these seats out, all at once. The caller plays for them if the game goes on."""

    def hear_reasons(self, reasons: Mapping[int, str]) -> None:
        """Why these seats are about to forfeit."""

    def public_setup(self) -> Json:
        """More keys for the `start` message, from which a bot makes its copy of the game."""
        return {}

    def to_move(self) -> tuple[int, ...]:
        """The seats that must now choose, none knowing another's choice. The first is `seat`."""
        return () if self.result else (self.seat,)

    def accept(self, seat: int, action: Any) -> Any:
        """The action in the game's own form, without making it. Raises IllegalAction."""
        legal = self.legal_for(seat) or ()
        if (place := find(action, legal)) is None:
            raise IllegalAction(f"the legal actions are: {', '.join(map(as_text, legal))}")
        return legal[place]

    def example(self, seat: int, random: Random) -> Any:
        """Some legal action of a seat in `to_move`."""
        if (legal := self.legal_for(seat)) is None:
            raise GameError("a game needs `actions`, or else both `check` and `example`.")
        return random.choice(legal)

    @abstractmethod
    def stand_in_action(self) -> Any:
        """What `seat` plays when it has forfeited."""

    def _check_forfeit(self, seats: Sequence[int]) -> None:
        if self.result is not None:
            raise IllegalAction("nobody can forfeit a game that is over")
        in_play = set(range(self.players)) - self.forfeited
        if len(in_play.intersection(seats)) != len(seats):
            raise IllegalAction(f"only seats {sorted(in_play)} can forfeit, and each only once")


def rank(strengths: Sequence[Any], forfeited: Collection[int]) -> tuple[int, ...]:
    """Rank seats from 1, strongest first. Equals share a rank; forfeits share the last."""
    remaining = [strength for seat, strength in enumerate(strengths) if seat not in forfeited]
    return tuple(
        1 + sum(seat in forfeited or other > strength for other in remaining)
        for seat, strength in enumerate(strengths)
    )


def score(ranks: Sequence[float], seat: int) -> float:
    """The share of its opponents that a seat beat, a tie counting half."""
    beaten = sum(other > ranks[seat] for other in ranks)
    tied = ranks.count(ranks[seat]) - 1
    return (beaten + tied / 2) / (len(ranks) - 1)
