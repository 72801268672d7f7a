"""What the referee asks of whoever answers for a seat, and the conditions under which they play."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arena.deals import Openings
from arena.games import find_game
from arena.models.accounts import Usage
from hegemon_kit.game import Game
from hegemon_kit.games import DEFAULT_GAME
from hegemon_kit.playthrough import Clock
from hegemon_kit.rules import Json
from sandbox.interface import Limits

from .faults import Fault
from .logs import Log


@dataclass(frozen=True)
class Conditions:
    game: str = DEFAULT_GAME
    """A bundled game's name, or a game's folder."""
    clock: Clock = field(default_factory=Clock)
    limits: Limits = field(default_factory=Limits)
    options: Json = field(default_factory=dict, hash=False)
    openings: Openings = field(default_factory=Openings)

    @property
    def rules(self) -> type[Game]:
        return find_game(self.game)


class Reply(NamedTuple):
    action: Any
    ms: float | None = None
    """None for a player who has no clock."""
    game_error: Any = None
    """Events after which, the player says, the game's own code fails."""


class Player(ABC):
    """One seat of one game. It is given the protocol's messages, and may raise Forfeited."""

    is_person = False
    """A person is asked in the main thread, where Ctrl-C arrives."""

    @abstractmethod
    def decide(self, question: Json) -> Reply: ...

    @abstractmethod
    def refuse(self, reason: str) -> None:
        """Its last action was not legal. Unless it now forfeits, it is asked again."""

    def dismiss(self, reason: str) -> Fault | None:
        """The game's referee has put it out for an earlier answer. Returns the evidence."""
        return None

    def greet(self, message: Json) -> None:
        """Begin to get ready, without waiting."""

    def warm_up(self, deadline: float) -> None:
        """Go on getting ready beside the others, until the deadline at most."""

    def await_ready(self) -> None:
        """Finish getting ready, alone."""

    def pause(self) -> None:
        """Another seat is to move, so it must not think."""

    def resume(self) -> None:
        """It will be asked next."""

    def say_farewell(self, message: Json) -> None:
        """The game is over."""

    def close(self) -> None:
        """It is always called, and last."""

    def log(self) -> Log:
        return []

    def usage(self) -> Usage | None:
        """Of its model, if it has one."""
        return None
