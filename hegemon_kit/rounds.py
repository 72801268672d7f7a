"""The bookkeeping of seats that most games share: who is to move, and who is told what."""

import marshal
import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter
from random import Random
from typing import Any, ClassVar, NoReturn, Self

from .chance import Chance, CopiedChance
from .game import Game, Shuffle
from .rules import FORFEIT, GameError, IllegalAction, InvalidSetup, Json, Result
from .sides import Shape, shape_of
from .values import as_json

MAX_MOVES = 32_000
FORMER_MAX_MOVES = 10_000
"""It holds for a replay that ended at it, whose set-up is then given "former_move_limit"."""
MOVE_LIMIT = "move_limit"
LARGE_ACTION_BYTES = 200
"""A larger one is kept packed, which takes a tenth of the room."""


class _Progress:
    """The platform's own record of a game, kept apart so that a game can use nearly any name."""

    def __init__(self, shape: Shape, options: Json, random: Chance, is_open: bool) -> None:
        self.shape, self.options, self.random = shape, options, random
        self.players = sum(map(len, shape.sides))
        self.is_open = is_open
        """Whether nothing is secret, so that every seat is told all moves and all chance."""
        self.seat = self.moves = 0
        self.has_former_move_limit = False
        self.forfeited: frozenset[int] = frozenset()
        self.result: Result | None = None
        self.legal: dict[int, tuple[Any, ...] | None] = {}
        self.checked: dict[int, tuple[Any, Any]] = {}
        """By seat, the unlisted action that `check` has just let through, and its event's."""
        self.events: list[Json] = []
        self.revealed = 0
        """How many of the events may be told. The rest belong to an unfinished round."""
        self.first_chance: Json = {}
        self.waiting: tuple[int, ...] = ()
        self.chosen: dict[int, Any] = {}
        self.excuse: Callable[[RoundGame, Exception], bool] | None = None
        """In a bot's copy: whether an error is the game's own. Such a line of play just ends."""

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.random, twin.chosen = self.random.__deepcopy__({}), self.chosen.copy()
        twin.checked = {}
        twin.legal, twin.events = self.legal.copy(), self.events.copy()  # an event never changes
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        from copy import deepcopy

        twin = self.copy()
        twin.options, twin.random, twin.chosen = deepcopy(
            (self.options, self.random, self.chosen), memo
        )
        twin.legal, twin.events = {}, memo.setdefault(id(self.events), twin.events)
        return twin


def _kept_by_the_platform(name: str) -> Any:
    def refuse(game: Game, value: object) -> NoReturn:
        raise GameError(f"Hegemon sets self.{name} itself. Give your attribute another name.")

    return property(attrgetter(f"_progress.{name}"), refuse)


class RoundGame(Game):
    """A round is one move of each seat that is to move. They stay secret until it is made."""

    max_moves: ClassVar[int] = MAX_MOVES
    """Counted over all seats. The game then ends with the scores as they stand."""
    public_actions: ClassVar[bool] = False
    """In a game with secrets: whether every seat is told every action, as with bids made aloud."""

    seat = _kept_by_the_platform("seat")
    result = _kept_by_the_platform("result")
    players = _kept_by_the_platform("players")
    forfeited = _kept_by_the_platform("forfeited")
    contest_shape = _kept_by_the_platform("shape")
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
        """End the game, with a score for each seat. Only the first call counts."""
        if self._progress.result is None:
            numbers = as_scores(scores, self.players)
            if numbers is None:
                raise GameError(f"finish needs a number for each seat, but got {scores!r}.")
            shape = self._progress.shape
            ranks = shape.ranks(numbers, self.forfeited)
            self._progress.result = Result(reason, ranks, {"scores": numbers, **shape.to_json()})

    def announce(self, sentence: str) -> None:
        """Tell everyone what the move that is being made led to. "[seat 1]" becomes a name."""
        events = self._progress.events
        if self._progress.revealed == len(events) or not isinstance(sentence, str):
            raise GameError("announce takes a sentence, and only in `play` or `resolve`.")
        events[-1]["outcome"] = f"{events[-1].get('outcome', '')} {sentence}".strip()

    # What a kind of game writes

    @abstractmethod
    def _make_chosen_moves(self, actions: dict[int, Any]) -> None:
        """Make a round."""

    @abstractmethod
    def _coming_movers(self) -> Sequence[int]:
        """The seats of the coming round, in a game that is not over."""

    def _event_of_move(self, seat: int, action: Any) -> Json:
        checked = self._progress.checked.get(seat)
        return {"seat": seat, "action": checked[1] if checked else as_json(action)}

    def _chance_to_tell(self, draws: Sequence[int]) -> Json:
        """Keys for `start` or an event, by which a bot's copy repeats the latest draws."""
        return {"chance": " ".join([f"{number:x}" for number in draws])}

    @classmethod
    def _chance_as_told(cls, told: Json) -> list[int]:
        return [int(number, 16) for number in told.get("chance", "").split()]

    # What the platform calls

    @classmethod
    def new_setup(cls, players: int, shuffle: Shuffle, options: Json | None = None) -> Json:
        return seeded_setup(shuffle, cls.all_options(options))

    def __init__(self, players: int, setup: Json, chance: Chance | None = None) -> None:
        if players not in self.table_sizes:
            sizes = ", ".join(map(str, self.table_sizes))
            raise InvalidSetup(f"{self.name} is for {sizes} players, not {players}")
        if not isinstance(seed := setup.get("seed", ""), str):
            raise InvalidSetup("the seed must be text")
        chance, options = chance or Chance(seed.encode()), self.all_options(setup.get("options"))
        shape = shape_of(type(self), players, options)
        self._progress = progress = _Progress(shape, options, chance, self.perfect_information)
        progress.has_former_move_limit = "former_move_limit" in setup
        self.history = progress.events  # never read, so a game may take this name over
        chance.unlock()
        self.start()
        if (draws := chance.lock()) and progress.is_open:
            progress.first_chance = self._chance_to_tell(draws)
        if progress.result is None:
            self._wait_for_seats(self._coming_movers())

    def rules(self) -> Json:
        return self.options

    def public_setup(self) -> Json:
        return self._progress.first_chance

    def to_move(self) -> tuple[int, ...]:
        return self._progress.waiting if self._progress.result is None else ()

    def legal(self) -> Any:
        """None if the actions are too many to list."""
        return self.legal_for(self._progress.seat) if self._progress.result is None else ()

    def legal_for(self, seat: int) -> tuple[Any, ...] | None:
        legal = self._progress.legal
        if seat not in legal:
            actions = self.actions(seat)
            legal[seat] = None if actions is None else tuple(actions)
        if legal[seat] == ():
            raise GameError(
                f"seat {seat} is to move, but has no legal action. Finish the game, skip the "
                'seat, or offer an action such as "pass".'
            )
        return legal[seat]

    def accept(self, seat: int, action: Any) -> Any:
        if self._progress.result is not None:
            raise IllegalAction("the game is over")
        if self.legal_for(seat) is None:
            if (checked := self._progress.checked.get(seat)) and checked[0] is action:
                return action
            packed = marshal.dumps(action := as_json(action))
            kept = packed if len(packed) > 2 * LARGE_ACTION_BYTES else marshal.loads(packed)
            return self._accept_unlisted(seat, action, marshal.loads(packed), kept)
        if (action := super().accept(seat, action)) == FORFEIT:
            raise GameError(f'events use the word "{FORFEIT}". Name that action "resign".')
        return action

    def _accept_unlisted(self, seat: int, action: Any, to_check: Any, for_event: Any) -> Any:
        """Each is a copy of its own, as a game may change what it is given."""
        if action == FORFEIT:  # a bot's doing, so it must not count as the game's fault
            raise IllegalAction(f'"{FORFEIT}" is not an action')
        self.check(seat, to_check)
        self._progress.checked[seat] = action, for_event
        return action

    def apply(self, action: Any) -> None:
        progress = self._progress
        seat = progress.seat
        progress.chosen[seat] = action = self.accept(seat, action)
        progress.events.append(self._event_of_move(seat, action))
        progress.moves += 1
        if len(progress.waiting) > 1:
            self._wait_for_seats(progress.waiting[1:])
            return
        try:
            self._reveal_moves()
            if progress.excuse:
                self.legal()  # while an error can still end the line of play
        except Exception as error:
            if not (progress.excuse and progress.excuse(self, error)):
                raise
            self.finish([0] * progress.players, "game_error")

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
        if self._progress.shape.is_ended_by(self.forfeited):
            self._stop_early(FORFEIT)

    def events(self, seat: int, since: int = 0) -> list[Json]:
        events = self._progress.events[since : self._progress.revealed]
        return [_unpacked(event) for event in events if self._may_see_event(seat, event)]

    def event_count(self) -> int:
        return self._progress.revealed

    def account(self, seat: int) -> list[Json]:
        return [
            _unpacked(event)
            if self._may_see_event(seat, event)
            else {key: event[key] for key in ("seat", "outcome") if key in event}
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
        own = as_scores(getattr(self, "scores", None), self.players)
        return own or as_scores(self.view(0).get("scores"), self.players)

    def has_used_chance(self) -> bool:
        return self._progress.random.count > 0

    def _may_see_event(self, seat: int, event: Json) -> bool:
        is_public = self._progress.is_open or self.public_actions
        return is_public or event["seat"] == seat or event["action"] == FORFEIT

    def _reveal_moves(self) -> None:
        progress = self._progress
        chosen, progress.chosen = progress.chosen, {}
        progress.random.unlock()
        try:
            self._make_chosen_moves(chosen)
        finally:  # an error is repeated from its draws
            if (draws := progress.random.lock()) and progress.is_open:
                progress.events[-1] |= self._chance_to_tell(draws)
        progress.revealed, progress.legal, progress.checked = len(progress.events), {}, {}
        limit = FORMER_MAX_MOVES if progress.has_former_move_limit else self.max_moves
        if progress.moves >= limit:
            self._stop_early(MOVE_LIMIT)
        if progress.result is None:
            self._wait_for_seats(self._coming_movers())

    def _wait_for_seats(self, seats: Sequence[int]) -> None:
        self._progress.seat, self._progress.waiting = seats[0], tuple(seats)

    def _stop_early(self, reason: str) -> None:
        self.finish(self.current_scores() or [0] * self.players, reason)


def seeded_setup(shuffle: Shuffle, options: Json) -> Json:
    from hashlib import sha256  # only now, as it would slow every bot's start

    order = list(range(64))  # more orders than a 256-bit seed has values
    shuffle(order)
    return {"seed": sha256(bytes(order)).hexdigest(), "options": options}


def _unpacked(event: Json) -> Json:
    action = event["action"]
    return event | {"action": marshal.loads(action)} if type(action) is bytes else event


def as_scores(scores: Any, players: int) -> list[float] | None:
    try:
        numbers = [scores[seat] for seat in range(players)]
        if len(scores) != players or not all(map(math.isfinite, numbers)):
            return None
    except (LookupError, TypeError):
        return None
    return [int(number) if number == int(number) else float(number) for number in numbers]
