"""The one interface through which the rest of Hegemon knows a game."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from enum import Enum
from importlib import import_module
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from .values import as_json, as_text, find

if TYPE_CHECKING:
    from arena.replays.replay import Replay

    from .narration import Narrator
    from .vocabulary import Vocabulary

Json = dict[str, Any]
Shuffle = Callable[[list[Any]], None]

MAX_PLAYERS = 8
DEFAULT_MOVE_MS, DEFAULT_BANK_MS = 100, 5000
FORFEIT = "forfeit"
"""The action of the event that puts a seat out, and the reason of a game that ends so."""
_KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list",
    dict: "an object",
}


class GameError(Exception):
    """A game's own code is at fault, and no bot is. The message is for the game's author."""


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


class Verdict(Enum):
    CHECKED = "OK"
    UNCHECKED = "not checked"
    DISPUTED = "cannot be confirmed"


class Caveat(NamedTuple):
    """About a replay that was played under rules that are not quite those at hand."""

    verdict: Verdict
    text: str


class Model(ABC):
    """A bot's idea of one game, kept up to date from its messages."""

    @abstractmethod
    def sample(self, view: Json, events: Sequence[Json]) -> "Game":
        """A whole game that agrees with the latest view, and with all the events so far."""

    def known(self, view: Json, events: Sequence[Json]) -> Any:
        """What the seat is sure of among the secrets, if the game works that out."""
        return None


class Game(ABC):
    """One play-through, changed in place by `apply`.

    Most games are shorter when written on `TurnGame` or `SimultaneousGame`, which build on this.
    """

    __slots__ = ()

    name: ClassVar[str]
    table_sizes: ClassVar[tuple[int, ...]]
    title: ClassVar[str]
    """The name that people read. By default it is made from `name`."""
    tagline: ClassVar[str] = ""
    """A sentence for the site's home page."""
    credit: ClassVar[str] = ""
    """Whose game it is, for the foot of the site's pages."""
    defaults: ClassVar[Json] = {}
    """The options, with their default values."""
    perfect_information: ClassVar[bool] = False
    paired_deals: ClassVar[bool | None] = None
    """Whether all the games of a match share one deal. If None, only with perfect information."""
    secret_move_count: ClassVar[bool] = False
    """If true, a message's `id` counts only that seat's own decisions."""
    house_bots: ClassVar[dict[str, str]] = {}
    """A sentence on each bot in the game's `bots/` folder, weakest first."""
    anchor: ClassVar[str] = "random"
    """The house bot from which ratings are measured. Its play must never change."""
    bot_packages: ClassVar[tuple[str, ...]] = ()
    """Packages that each of its Python bots gets, written as in a requirements.txt."""
    packages_on_demand: ClassVar[dict[str, tuple[str, ...]]] = {}
    """Large packages, each with the modules that need it. Only a bot that names one gets it."""
    folder: ClassVar[str | None] = None
    """Set when the game is loaded."""

    players: int
    seat: int
    """The seat to move."""
    forfeited: frozenset[int]
    result: Result | None
    """None until the game is over."""
    history: list[Any]
    """One private record for each event so far. `events` tells them as a seat saw them."""

    def __init_subclass__(cls) -> None:
        if isinstance(vars(cls).get("name"), str) and "title" not in vars(cls):
            cls.title = cls.name.replace("_", " ").capitalize()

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
    def legal(self) -> tuple[Any, ...]:
        """The mover's actions, in a fixed order. Empty only when the game is over."""

    @abstractmethod
    def apply(self, action: Any) -> None: ...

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

    # Setting up

    @classmethod
    def all_options(cls, chosen: Json | None = None) -> Json:
        """The defaults, with the chosen values in their place. Raises InvalidSetup."""
        options: Json = as_json(cls.defaults)
        if not isinstance(chosen, dict | None):
            raise InvalidSetup("the options must be an object")
        for key, value in as_json(chosen or {}).items():
            if key not in options:
                known = f"Its options are: {', '.join(options)}" if options else "It has none"
                raise InvalidSetup(f"{cls.name} has no option {key!r}. {known}")
            kind = type(options[key])
            if kind in _KINDS and type(value) is not kind and (kind, type(value)) != (float, int):
                raise InvalidSetup(f"the option {key} must be {_KINDS[kind]}, not {as_text(value)}")
            options[key] = value
        return options

    @classmethod
    def new_setup(cls, players: int, shuffle: Shuffle, options: Json | None = None) -> Json:
        """The deal, with `options` beside it unless they are the defaults."""
        setup, options = cls.deal(players, shuffle), cls.all_options(options)
        return setup if options == cls.defaults else {**setup, "options": options}

    @classmethod
    def default_clock(cls, options: Json | None = None) -> tuple[int, int]:
        """The free time for a decision and the bank, in ms, where nobody has set others."""
        return DEFAULT_MOVE_MS, DEFAULT_BANK_MS

    def public_setup(self) -> Json:
        """More keys for the `start` message, which the game's `model` needs."""
        return {}

    # Playing

    def to_move(self) -> tuple[int, ...]:
        """The seats that must now choose, none knowing another's choice. The first is `seat`."""
        return (self.seat,)

    def legal_for(self, seat: int) -> tuple[Any, ...] | None:
        """The actions of a seat in `to_move`, or None if they are too many to list."""
        return self.legal()

    def example(self, seat: int, random: Random) -> Any:
        """Some legal action of a seat in `to_move`."""
        if (legal := self.legal_for(seat)) is None:
            raise GameError("a game needs `actions`, or else both `check` and `example`.")
        return random.choice(legal)

    def accept(self, seat: int, action: Any) -> Any:
        """The action in the game's own form, without making it. Raises IllegalAction."""
        legal = self.legal_for(seat) or ()
        if (place := find(action, legal)) is None:
            raise IllegalAction(f"the legal actions are: {', '.join(map(as_text, legal))}")
        return legal[place]

    def stand_in_action(self) -> Any:
        """What a forfeited seat plays."""
        return self.legal()[0]

    def event_count(self) -> int:
        """The `since` from which `events` will tell only what happens next."""
        return len(self.history)

    def _check_forfeit(self, seats: Sequence[int]) -> None:
        if self.result is not None:
            raise IllegalAction("nobody can forfeit a game that is over")
        in_play = set(range(self.players)) - self.forfeited
        if len(in_play.intersection(seats)) != len(seats):
            raise IllegalAction(f"only seats {sorted(in_play)} can forfeit, and each only once")

    @classmethod
    def model(cls, start: Json, random: Random) -> Model:
        """Gives a Python bot games to search. `start` is the protocol's message."""
        raise NotImplementedError(f"{cls.name} has secrets, so a bot gets no copy of the game.")

    @classmethod
    def encoding(cls) -> Any:
        """For learning: has `encode(view, seat)`, `action_names(seat, players)` and `LARGEST`."""
        if not os.path.isfile(os.path.join(cls.folder or "", "encoding.py")):
            raise NotImplementedError(
                f"{cls.name} has no encoding of its views as numbers. Add encoding.py to its "
                "folder: see the manual's page on learning."
            )
        return import_module(f"{cls.__module__.rpartition('.')[0]}.encoding")

    @classmethod
    def native(cls) -> Any:
        """A compiled model, with `POLICIES`, `playouts`, `episode`, `files_for_bots`."""
        return None

    def imagined(self, random: Random) -> Self:
        """A copy that takes any chance still to come from `random`."""
        return self.copy()

    # Replays of rules that come from a library, which may change or be missing

    def replay_record(self) -> Json | None:
        """What the replay of this finished game keeps, beside its set-up and moves."""
        return None

    @classmethod
    def from_replay(cls, replay: "Replay") -> "Game":
        return cls(len(replay.players), replay.setup)

    def check_record(self) -> Caveat | None:
        """At the end of a game from `from_replay`. Raises IllegalAction if the record is false."""
        return None

    # Showing and counting

    def account(self, seat: int) -> list[Json]:
        """An event for every move and forfeit so far. One that stayed secret has no action."""
        return self.events(seat)

    def picture(self, seat: int | None) -> object:
        """The position as SVG, for a seat or for None, who sees all. `str` gives its text."""
        return None

    def position_text(self, seat: int | None) -> str | None:
        """What the viewer shows if there is no picture. By default it shows the views."""
        return None

    @classmethod
    def rules_page(cls) -> str | None:
        """As Markdown, for a game that has no rules.md."""
        return None

    def viewer(self) -> Any:
        """For a game that draws itself with a script in web/, and not with `picture`.

        It has `position(game)`, a flat snapshot with the chart's values by measure and seat in
        "race", and `setting()`, with what holds for the whole game and the chart's "measures".
        """
        return None

    @classmethod
    def vocabulary(cls) -> "Vocabulary":
        from .vocabulary import Vocabulary

        return Vocabulary()

    def current_scores(self) -> list[float] | None:
        """By seat, if the game keeps a score."""
        return None

    def has_used_chance(self) -> bool:
        """If not, the same moves would give the same game from any deal."""
        return True

    def habits(self, seat: int) -> dict[str, int]:
        """Counts of how a seat played this finished game, named "kind/what", for statistics."""
        return {}

    @classmethod
    def narrator(cls, names: Sequence[str]) -> "Narrator":
        """Tells one game between these players in words."""
        from .narration import Narrator  # only now, as bots import the engine and need no words

        return Narrator(names, cls.action_in_words)

    @staticmethod
    def action_in_words(action: Any) -> str:
        """What a move does, to follow the mover's name."""
        return f"chooses {as_text(action)}"


def explain_error(error: BaseException, when: str) -> GameError:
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
    return GameError(f"{when}: {cause}\n{''.join(traceback.format_list(own[-5:]))}".rstrip())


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
