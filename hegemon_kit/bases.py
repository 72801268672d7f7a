"""The two bases on which a game is written. Each has a working default for all but the rules."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from .chance import Chance
from .rounds import RoundGame
from .rules import GameError, Json

# The platform calls these, so a game must not give them another meaning.
_PLATFORM_METHODS = {
    *("__init__", "accept", "account", "apply", "events", "event_count", "forfeit", "finish"),
    *("imagined", "legal", "legal_for", "new_setup", "rules", "to_move"),
}
_CALLED = _PLATFORM_METHODS | {"actions", "copy", "movers", "picture", "play", "resolve", "view"}


class _WrittenGame(RoundGame):
    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.__module__ != __name__:
            _refuse_names(_PLATFORM_METHODS.intersection(vars(cls)))

    def __init__(self, players: int, setup: Json, chance: Chance | None = None) -> None:
        super().__init__(players, setup, chance)
        _refuse_names(name for name in _CALLED.intersection(vars(self)) if name in dir(type(self)))


class TurnGame(_WrittenGame):
    """A game in which one seat moves at a time. Seat 0 begins."""

    @abstractmethod
    def play(self, seat: int, action: Any) -> int | None:
        """Make a legal move. Return the seat to move next, or nothing to go clockwise."""

    def _make_chosen_moves(self, actions: dict[int, Any]) -> None:
        progress = self._progress
        following = self.play(progress.seat, actions[progress.seat])
        if following is None or progress.result is not None:
            following = (progress.seat + 1) % progress.players
        elif type(following) is not int or not 0 <= following < progress.players:
            raise GameError(f"play must return the next seat or nothing, not {following!r}.")
        progress.seat = following

    def _coming_movers(self) -> Sequence[int]:
        return (self._progress.seat,)


class SimultaneousGame(_WrittenGame):
    """A game in which several seats move at once."""

    @abstractmethod
    def resolve(self, actions: dict[int, Any]) -> None:
        """Make a round, from each mover's legal action."""

    def movers(self) -> Iterable[int]:
        """The seats that act in the coming round."""
        return range(self.players)

    def _make_chosen_moves(self, actions: dict[int, Any]) -> None:
        self.resolve(dict(sorted(actions.items())))

    def _coming_movers(self) -> Sequence[int]:
        movers = set(self.movers())
        if not movers or not movers <= set(range(self.players)):
            raise GameError(f"movers must name one or more seats, not {list(movers)!r}.")
        return sorted(movers)


def _refuse_names(names: Iterable[str]) -> None:
    for name in sorted(names):
        fix = "Set the game up in `start`." if name == "__init__" else "Give yours another name."
        raise GameError(f"Hegemon needs `{name}` for itself. {fix}")
