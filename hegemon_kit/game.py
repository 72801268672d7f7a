"""A whole game: its traits, its rules and its appearance, and how one is dealt and copied."""

import os
from abc import abstractmethod
from collections.abc import Callable
from enum import Enum
from random import Random
from typing import Any, ClassVar, NamedTuple, Self

from .appearance import Appearance
from .rules import GameError, GameRules, Json
from .sides import Shape, rivals
from .traits import Traits, module_beside

Shuffle = Callable[[list[Any]], None]


class Confirmation(Enum):
    CHECKED = "OK"
    UNCHECKED = "not checked"
    DISPUTED = "cannot be confirmed"


class Caveat(NamedTuple):
    """About a replay that was played under rules that are not quite those at hand."""

    verdict: Confirmation
    text: str


class Game(Traits, GameRules, Appearance):
    """Most games are shorter when written on `TurnGame` or `SimultaneousGame`."""

    __slots__ = ()

    default_action: ClassVar[Callable[[Any, int], Any] | None] = None
    """A method, if the game has a move for a seat whose answer is late or illegal."""

    @classmethod
    @abstractmethod
    def new_setup(cls, players: int, shuffle: Shuffle, options: Json | None = None) -> Json:
        """It holds the options and all of the game's chance, so that play needs no more."""

    @abstractmethod
    def __init__(self, players: int, setup: Json) -> None: ...

    @property
    def contest_shape(self) -> Shape:
        return rivals(self.players)

    def has_used_chance(self) -> bool:
        """If not, the same moves would give the same game from any deal."""
        return True

    # For bots that search or learn

    @abstractmethod
    def legal(self) -> Any:
        """Those of `seat`. Empty only when the game is over."""

    @abstractmethod
    def copy(self) -> Self: ...

    def imagined(self, random: Random) -> Self:
        """A copy that takes any chance still to come from `random`."""
        return self.copy()

    @classmethod
    def encoding(cls) -> Any:
        """It has `encode(view, seat)`, `action_names(seat, players)` and `LARGEST`."""
        if not os.path.isfile(os.path.join(cls.folder or "", "encoding.py")):
            raise GameError(
                f"{cls.name} has no encoding of its views as numbers. Add encoding.py to its "
                "folder: see the manual's page on learning."
            )
        return module_beside(cls, "encoding")

    # For rules that come from a library, which may change or be missing

    def replay_record(self) -> Json | None:
        """What the replay of this finished game keeps, beside its set-up and moves."""
        return None

    @classmethod
    def from_record(cls, players: int, setup: Json, record: Json | None) -> Self:
        return cls(players, setup)

    def check_record(self) -> Caveat | None:
        """At the end of a game from `from_record`. Raises IllegalAction if the record is false."""
        return None


def value(game: Game, seat: int) -> float:
    """What a seat has gained, with higher always better. A game under way counts as it stands."""
    shape, scores = game.contest_shape, game.current_scores() or [0] * game.players
    ranks = game.result.ranks if game.result else shape.ranks(scores, game.forfeited)
    return shape.value(ranks, scores, seat)


def explain_error(error: BaseException, when: str = "") -> GameError:
    """An error from a game's code, with only the game's own lines of its traceback."""
    import traceback  # only now, as it would slow every bot's start

    here = os.path.dirname(__file__)
    arena = os.path.join(os.path.dirname(here), "arena", "")
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [
        frame
        for frame in frames
        if os.path.dirname(frame.filename) != here and "importlib" not in frame.filename
        if not frame.filename.startswith(arena)
    ]
    if isinstance(error, SyntaxError):
        own.append(traceback.FrameSummary(error.filename or "", error.lineno, "<module>"))
    cause = str(error) if isinstance(error, GameError) else f"{type(error).__name__}: {error}"
    lines = "".join(traceback.format_list(own[-5:]))
    return GameError(f"{when}{': ' if when else ''}{cause}\n{lines}".rstrip())
