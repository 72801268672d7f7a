"""The two bases on which a game is written. Each has a working default for all but the rules."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from random import Random
from typing import Any, ClassVar, NoReturn, Self

from .chance import Chance, CopiedChance
from .game import (
    FORFEIT,
    Game,
    GameError,
    IllegalAction,
    InvalidSetup,
    Json,
    Model,
    Result,
    Shuffle,
    rank,
)
from .values import as_json

MAX_MOVES = 10_000
MOVE_LIMIT = "move_limit"
# The platform calls these, so a game must not give them another meaning.
_PLATFORM_METHODS = frozenset(
    [
        "__init__",
        "accept",
        "account",
        "apply",
        "events",
        "event_count",
        "forfeit",
        "finish",
        "imagined",
        "legal",
        "legal_for",
        "model",
        "viewer",
        "vocabulary",
        "native",
        "new_setup",
        "rules",
        "to_move",
    ]
)
_CALLED = _PLATFORM_METHODS | {"actions", "copy", "movers", "picture", "play", "resolve", "view"}


class _Progress:
    """The platform's own record of a game, kept apart so that a game can use nearly any name."""

    def __init__(self, players: int, options: Json, random: Chance) -> None:
        self.players, self.options, self.random = players, options, random
        self.seat = self.moves = 0
        self.forfeited: frozenset[int] = frozenset()
        self.result: Result | None = None
        self.legal: dict[int, tuple[Any, ...] | None] = {}
        self.events: list[Json] = []
        self.revealed = 0
        """How many of the events may be told. The rest belong to an unfinished round."""
        self.first_draws = ""
        self.waiting: tuple[int, ...] = ()
        self.chosen: dict[int, Any] = {}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        from copy import copy, deepcopy

        twin = copy(self)
        twin.options, twin.random, twin.chosen = deepcopy(
            (self.options, self.random, self.chosen), memo
        )
        twin.legal = {}
        twin.events = memo.setdefault(id(self.events), self.events.copy())  # an event never changes
        return twin


def _kept_by_the_platform(name: str) -> Any:
    def refuse(game: Game, value: object) -> NoReturn:
        raise GameError(f"Hegemon sets self.{name} itself. Give your attribute another name.")

    return property(attrgetter(f"_progress.{name}"), refuse)


class RulesGame(Game):
    """What `TurnGame` and `SimultaneousGame` share. Subclass one of those."""

    max_moves: ClassVar[int] = MAX_MOVES
    """Counted over all seats. The game then ends with the scores as they stand."""
    public_actions: ClassVar[bool] = False
    """In a game with secrets: whether every seat is told every action, as with bids made aloud."""

    seat = _kept_by_the_platform("seat")
    result = _kept_by_the_platform("result")
    players = _kept_by_the_platform("players")
    forfeited = _kept_by_the_platform("forfeited")
    random: Random = _kept_by_the_platform("random")
    options: Json = _kept_by_the_platform("options")

    # What a game writes

    @abstractmethod
    def start(self) -> None:
        """Set the game up. `players`, `options` and `random` are ready."""

    def actions(self, seat: int) -> Iterable[Any] | None:
        """The legal actions. A game with too many to list has `check` and `example` instead."""
        return None

    def check(self, seat: int, action: Any) -> None:
        """Raise IllegalAction, with a reason for the bot's author, unless the action is legal."""
        raise GameError("a game needs `actions`, or else both `check` and `example`.")

    def finish(self, scores: Sequence[float] | Mapping[int, float], reason: str = "end") -> None:
        """End the game. Higher is better, and equal scores tie. Only the first call counts."""
        if self._progress.result is None:
            numbers = _as_scores(scores, self.players)
            if numbers is None:
                raise GameError(f"finish needs a number for each seat, but got {scores!r}.")
            ranks = rank(numbers, self.forfeited)
            self._progress.result = Result(reason, ranks, {"scores": numbers})

    # What the platform calls

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.__module__ != __name__:
            _refuse_names(_PLATFORM_METHODS.intersection(vars(cls)))

    @classmethod
    def deal(cls, players: int, shuffle: Shuffle) -> Json:
        return cls.new_setup(players, shuffle)

    @classmethod
    def new_setup(cls, players: int, shuffle: Shuffle, options: Json | None = None) -> Json:
        from hashlib import sha256  # only now, as it would slow every bot's start

        order = list(range(64))  # more orders than a 256-bit seed has values
        shuffle(order)
        return {"seed": sha256(bytes(order)).hexdigest(), "options": cls.all_options(options)}

    def __init__(self, players: int, setup: Json, chance: Chance | None = None) -> None:
        if players not in self.table_sizes:
            sizes = ", ".join(map(str, self.table_sizes))
            raise InvalidSetup(f"{self.name} is for {sizes} players, not {players}")
        if not isinstance(seed := setup.get("seed", ""), str):
            raise InvalidSetup("the seed must be text")
        chance = chance or Chance(seed.encode())
        self._progress = _Progress(players, self.all_options(setup.get("options")), chance)
        self.history = self._progress.events  # never read, so a game may take this name over
        chance.unlock()
        self.start()
        self._progress.first_draws = chance.lock()
        _refuse_names(
            name for name in _CALLED.intersection(vars(self)) if hasattr(type(self), name)
        )

    def rules(self) -> Json:
        return self.options

    def legal(self) -> Any:
        """None if the actions are too many to list."""
        return self.legal_for(self._progress.seat) if self._progress.result is None else ()

    def legal_for(self, seat: int) -> tuple[Any, ...] | None:
        if seat not in self._progress.legal:
            actions = self.actions(seat)
            self._progress.legal[seat] = None if actions is None else tuple(actions)
        if self._progress.legal[seat] == ():
            raise GameError(
                f"seat {seat} is to move, but has no legal action. Finish the game, skip the "
                'seat, or offer an action such as "pass".'
            )
        return self._progress.legal[seat]

    def accept(self, seat: int, action: Any) -> Any:
        if self._progress.result is not None:
            raise IllegalAction("the game is over")
        if self.legal_for(seat) is None:
            action = as_json(action)
            if action == FORFEIT:  # a bot's doing, so it must not count as the game's fault
                raise IllegalAction(f'"{FORFEIT}" is not an action')
            self.check(seat, as_json(action))
        else:
            action = super().accept(seat, action)
        if action == FORFEIT:
            raise GameError(f'events use the word "{FORFEIT}". Name that action "resign".')
        return action

    def stand_in_action(self) -> Any:
        if legal := self.legal():
            return as_json(legal[0])
        return as_json(self.example(self.seat, Chance(b"stand-in %d" % self._progress.moves)))

    def forfeit(self, *seats: int) -> None:
        self._check_forfeit(seats)
        self._progress.forfeited = self.forfeited.union(seats)
        self._progress.events += [{"seat": seat, "action": FORFEIT} for seat in seats]
        if not self._progress.chosen:
            self._progress.revealed = len(self._progress.events)
        if self.players - len(self.forfeited) < 2:
            self._stop_early(FORFEIT)

    def events(self, seat: int, since: int = 0) -> list[Json]:
        events = self._progress.events[since : self._progress.revealed]
        return [event for event in events if self._may_see_event(seat, event)]

    def event_count(self) -> int:
        return self._progress.revealed

    def account(self, seat: int) -> list[Json]:
        return [
            event if self._may_see_event(seat, event) else {"seat": event["seat"]}
            for event in self._progress.events
        ]

    def copy(self) -> Self:
        from copy import deepcopy  # only now, as it would slow every bot's start

        return deepcopy(self)

    def imagined(self, random: Random) -> Self:
        twin = self.copy()
        twin._progress.random = CopiedChance(random)
        return twin

    def current_scores(self) -> list[float] | None:
        """By default `self.scores`, or else "scores" in the view, if it has a number a seat."""
        if self._progress.result is not None:
            return list(self._progress.result.details["scores"])
        own = _as_scores(getattr(self, "scores", None), self.players)
        return own or _as_scores(self.view(0).get("scores"), self.players)

    def has_used_chance(self) -> bool:
        return self._progress.random.count > 0

    def public_setup(self) -> Json:
        draws = self._progress.first_draws
        return {"chance": draws} if draws and self.perfect_information else {}

    @classmethod
    def model(cls, start: Json, random: Random) -> Model:
        return (
            _ExactModel(cls, start, random)
            if cls.perfect_information
            else super().model(start, random)
        )

    def _may_see_event(self, seat: int, event: Json) -> bool:
        is_public = self.perfect_information or self.public_actions
        return is_public or event["seat"] == seat or event["action"] == FORFEIT

    def _record_move(self, action: Any) -> Any:
        """Returns the action in the form in which the game listed it."""
        action = self.accept(self._progress.seat, action)
        self._progress.events.append({"seat": self._progress.seat, "action": as_json(action)})
        self._progress.moves += 1
        return action

    def _reveal_moves(self) -> None:
        draws = self._progress.random.lock()
        if draws and self.perfect_information:
            self._progress.events[-1]["chance"] = draws
        self._progress.revealed = len(self._progress.events)
        self._progress.legal = {}
        if self._progress.moves >= self.max_moves:
            self._stop_early(MOVE_LIMIT)

    def _stop_early(self, reason: str) -> None:
        self.finish(self.current_scores() or [0] * self.players, reason)


class TurnGame(RulesGame):
    """A game in which one seat moves at a time. Seat 0 begins."""

    @abstractmethod
    def play(self, seat: int, action: Any) -> int | None:
        """Make a legal move. Return the seat to move next, or nothing to go clockwise."""

    def apply(self, action: Any) -> None:
        seat, action = self._progress.seat, self._record_move(action)
        self._progress.random.unlock()
        following = self.play(seat, action)
        self._reveal_moves()
        if following is None or self._progress.result is not None:
            following = (seat + 1) % self._progress.players
        elif type(following) is not int or not 0 <= following < self._progress.players:
            raise GameError(f"play must return the next seat or nothing, not {following!r}.")
        self._progress.seat = following


class SimultaneousGame(RulesGame):
    """A game of rounds. To the referee, a round is a run of moves that stay secret to its end."""

    @abstractmethod
    def resolve(self, actions: dict[int, Any]) -> None:
        """Make a round, from each mover's legal action."""

    def movers(self) -> Iterable[int]:
        """The seats that act in the coming round."""
        return range(self.players)

    def __init__(self, players: int, setup: Json, chance: Chance | None = None) -> None:
        super().__init__(players, setup, chance)
        self._ask_movers()

    def to_move(self) -> tuple[int, ...]:
        return self._progress.waiting if self._progress.result is None else ()

    def apply(self, action: Any) -> None:
        seat = self._progress.seat
        self._progress.chosen[seat] = self._record_move(action)
        if self._progress.waiting[1:]:
            self._wait_for_seats(self._progress.waiting[1:])
        else:
            self._progress.random.unlock()
            self.resolve(dict(sorted(self._progress.chosen.items())))
            self._reveal_moves()
            self._ask_movers()

    def _ask_movers(self) -> None:
        self._progress.chosen = {}
        if self._progress.result is not None:
            return
        movers = set(self.movers())
        if not movers or not movers <= set(range(self.players)):
            raise GameError(f"movers must name one or more seats, not {list(movers)!r}.")
        self._wait_for_seats(sorted(movers))

    def _wait_for_seats(self, seats: Sequence[int]) -> None:
        self._progress.seat, self._progress.waiting = seats[0], tuple(seats)


class _ExactModel(Model):
    """Plays a game of perfect information along, from a seat's messages."""

    def __init__(self, rules: type[RulesGame], start: Json, random: Random) -> None:
        self._seat, self._followed = start["seat"], 0
        self._chance = CopiedChance(random)
        self._chance.tell(start.get("chance", ""))
        self._game = rules(start["players"], {"options": start["rules"]}, self._chance)

    def sample(self, view: Json, events: Sequence[Json]) -> Game:
        for event in events[self._followed :]:
            self._chance.tell(event.get("chance", ""))
            if event["action"] == FORFEIT:
                self._game.forfeit(event["seat"])
            else:
                self._game.apply(event["action"])
        self._followed = len(events)
        game = self._game.copy()
        if isinstance(game, SimultaneousGame):  # so that `legal` and `apply` start with the bot
            game._wait_for_seats(sorted(game.to_move(), key=lambda seat: seat != self._seat))
        return game


def _as_scores(scores: Any, players: int) -> list[float] | None:
    try:
        numbers = [scores[seat] for seat in range(players)]
        if len(scores) != players or not all(map(math.isfinite, numbers)):
            return None
    except (LookupError, TypeError):
        return None
    return [int(number) if number == int(number) else float(number) for number in numbers]


def _refuse_names(names: Iterable[str]) -> None:
    for name in sorted(names):
        fix = "Set the game up in `start`." if name == "__init__" else "Give yours another name."
        raise GameError(f"Hegemon needs `{name}` for itself. {fix}")
