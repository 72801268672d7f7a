"""A Python game as Hegemon's own processes see it: a `Game` whose calls go to the sandbox."""

import json
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from random import Random
from typing import Annotated, Any, ClassVar, NamedTuple, NotRequired, Self, TypedDict

import msgspec

from hegemon_kit.chance import ExampleChance
from hegemon_kit.drawing import Mark, Picture
from hegemon_kit.folders import checked_game
from hegemon_kit.game import Game, Shuffle
from hegemon_kit.narration import Narrator
from hegemon_kit.playthrough import Forfeit, Move, PackedMove
from hegemon_kit.rounds import seeded_setup
from hegemon_kit.rules import GameError, IllegalAction, Json, Result
from hegemon_kit.sides import Shape, shape_of
from hegemon_kit.values import as_json

from . import inside
from .process import Remote, RulesProcess, process_for

_MAX_SHUFFLES, _MAX_SHUFFLED = 100, 100_000
_SECONDS_FOR_A_MOVE = 0.05  # beyond the limit for one step, where many are made in one call


class _Declared(TypedDict):
    name: str
    table_sizes: tuple[int, ...]
    title: str
    tagline: str
    credit: str
    defaults: Json
    perfect_information: bool
    paired_deals: bool | None
    ranked_by: str | None
    lower_is_better: bool
    worst_score: int | float | None
    has_random_bot: bool
    secret_move_count: bool
    house_bots: dict[str, str]
    anchor: str
    bot_packages: tuple[str, ...]
    public_files: tuple[str, ...]
    max_moves: NotRequired[int]
    public_actions: NotRequired[bool]
    page: str | None
    has_default_action: bool
    has_own_terms: bool
    has_own_setup: bool


_Ms = Annotated[int, msgspec.Meta(ge=0, le=86_400_000)]


class _Terms(msgspec.Struct):
    options: Json
    clock: tuple[_Ms, _Ms]
    by_size: dict[int, tuple[list[list[int]], tuple[str | None, int | float | None]]]


class _State(NamedTuple):
    seat: int
    movers: tuple[int, ...]
    forfeited: frozenset[int]
    event_count: int
    has_used_chance: bool
    result: Json | None


class _Question(msgspec.Struct):
    """What the bots alone read stays as it was written."""

    id: int
    view: msgspec.Raw
    events: msgspec.Raw
    legal: list[Any] | None
    example: msgspec.Raw = msgspec.Raw(b"null")


_Round = tuple[_State, list[_Question]] | None
_Followed = tuple[_State, int, list[Forfeit], tuple[bool, str] | None]
_Numbers = list[int | float]


@cache
def stand_in_for(folder: str) -> type["SandboxedGame"]:
    process = process_for(folder)
    try:
        declared = process.run(inside.declarations, returns=_Declared)
    except GameError:
        process.forget_files()  # which may be mended before the next try
        raise
    if declared["has_default_action"]:
        declared["default_action"] = lambda game, seat: game.remote.ask("default_action", seat)
    made = type("game.py", (SandboxedGame,), declared | {"folder": folder, "process": process})
    checked_game(made)
    return made


def run_with(
    rules: type[Game], function: Callable[..., Any], *arguments: Any, seconds: float = 0
) -> Any:
    """Calls `function(rules, ...)` where the game's code is. Only JSON goes there, and back."""
    if issubclass(rules, SandboxedGame):
        return rules.process.run(function, *arguments, seconds=seconds)
    return as_json(function(rules, *as_json(arguments)))


def _asks(method: str, returns: Any) -> Any:
    """A method that is the same one of the object in the sandbox, and changes nothing."""
    return lambda self, *arguments: self.remote.ask(method, *arguments, returns=returns)


class SandboxedGame(Game):
    process: ClassVar[RulesProcess]
    page: ClassVar[str | None]
    has_own_terms: ClassVar[bool]
    has_own_setup: ClassVar[bool]

    # What its class says

    @classmethod
    def all_options(cls, chosen: Json | None = None) -> Json:
        if not cls.has_own_terms:
            return super().all_options(chosen)
        options: Json = as_json(cls._terms(chosen).options)
        return options

    @classmethod
    def default_clock(cls, options: Json | None = None) -> tuple[int, int]:
        return cls._terms(options).clock if cls.has_own_terms else super().default_clock(options)

    @classmethod
    def seats_by_side(cls, players: int, options: Json) -> Any:
        own = cls.has_own_terms and cls._terms(options).by_size.get(players)
        return own[0] if own else super().seats_by_side(players, options)

    @classmethod
    def ranking_in_force(cls, players: int, options: Json) -> tuple[str | None, float | None]:
        own = cls.has_own_terms and cls._terms(options).by_size.get(players)
        return own[1] if own else super().ranking_in_force(players, options)

    @classmethod
    def _terms(cls, chosen: Json | None) -> _Terms:
        if isinstance(chosen, dict):  # so that equal options are asked about once
            chosen = cls.defaults | chosen
        return _terms_of(cls.process, json.dumps(chosen or cls.defaults, sort_keys=True))

    @classmethod
    def new_setup(cls, players: int, shuffle: Shuffle, options: Json | None = None) -> Json:
        if not cls.has_own_setup:
            return seeded_setup(shuffle, cls.all_options(options))
        orders: list[list[int]] = []
        either = Json | Annotated[int, msgspec.Meta(le=_MAX_SHUFFLED)]
        while len(orders) < _MAX_SHUFFLES:
            made = cls.process.run(inside.new_setup, players, options, orders, returns=either)
            if isinstance(made, dict):
                return made
            orders.append(list(range(made)))
            shuffle(orders[-1])
        raise GameError(f"its set-up shuffles more than {_MAX_SHUFFLES} times.")

    @classmethod
    def rules_page(cls) -> str | None:
        return cls.page

    @classmethod
    def narrator(cls, names: Sequence[str]) -> Narrator:
        return _SandboxedNarrator(cls.process, names)

    @classmethod
    def action_in_words(cls, action: Any) -> str:
        words: str = cls.process.run(inside.in_words, action, returns=str)
        return words

    @classmethod
    def encoding(cls) -> Any:
        return _SandboxedEncoding(cls.process)

    # Playing

    def __init__(self, players: int, setup: Json) -> None:
        self.players, self.remote = players, Remote(self.process)
        self._options = setup.get("options")
        self._take(self.remote.make(inside.Played, players, setup, returns=_State))

    def _take(self, state: _State) -> None:
        self._state, self._questions, self.result = state, dict[object, _Question](), None
        self.seat, self.forfeited = state.seat, state.forfeited
        seats = {state.seat, *state.movers, *state.forfeited}
        is_sound = min(seats) >= 0 and max(seats) < self.players
        if not is_sound or bool(state.movers) == (state.result is not None):
            raise GameError(f"it has seats to move that make no sense: {state.movers}.")
        if state.result is not None:
            self.result = _result(state.result, self.players)

    def play_round(self, actions: Sequence[Any], asking: Sequence[Any]) -> bool:
        """Makes a move for each seat in `to_move`, unless one is not legal.

        `asking` has the number of moves after it, and by seat the events told and the bot's seed.
        The next questions then come with the answer, which makes one call a round.
        """
        if (made := self.remote.ask("play_round", actions, asking, returns=_Round)) is None:
            return False
        self.remote.log.append(("play_round", (actions, None), 0))
        state, questions = made
        self._take(state)
        moves, told, bot_seeds = asking
        for place, (seat, question) in enumerate(zip(state.movers, questions, strict=False)):
            self._questions[seat, moves + place, told[seat], bot_seeds[seat]] = question
        return True

    def question(self, *arguments: int) -> Json:
        """As the kit's `question_in`, but with parts that are still JSON text."""
        asked = self._questions.pop(arguments, None)
        asked = asked or self.remote.ask("question", *arguments, returns=_Question)
        message = {"type": "decide", **msgspec.structs.asdict(asked), "bank_ms": 0}
        example = message.pop("example")
        return message if asked.legal else message | {"example": example}

    def follow(
        self, moves: Sequence[Move], forfeits: Sequence[Forfeit]
    ) -> tuple[int, list[Forfeit], Exception | None]:
        """How many of the moves it made, its forfeits, and the error at the next move, if any."""
        rows = [(type(move) is PackedMove, *move) for move in moves]
        state, made, left, problem = self.remote.change(
            "follow", rows, forfeits, returns=_Followed, seconds=_SECONDS_FOR_A_MOVE * len(rows)
        )
        if not problem:
            self._take(state)
            return made, left, None
        is_illegal, text = problem
        kind = IllegalAction if is_illegal else GameError
        return made, left, kind(self.process.explained(text))

    def apply(self, action: Any) -> None:
        self._take(self.remote.change("apply", action, returns=_State))

    def forfeit(self, *seats: int) -> None:
        self._take(self.remote.change("forfeit", *seats, returns=_State))

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), remote=self.remote.copy(), _questions={})
        return twin

    # Asking

    @property
    def contest_shape(self) -> Shape:
        return shape_of(type(self), self.players, self._options)

    def to_move(self) -> tuple[int, ...]:
        return self._state.movers

    def event_count(self) -> int:
        return self._state.event_count

    def has_used_chance(self) -> bool:
        return self._state.has_used_chance

    def legal(self) -> Any:
        return () if self.result else self.legal_for(self.seat)

    def example(self, seat: int, random: Random) -> Any:
        label = random.label if isinstance(random, ExampleChance) else str(random.getrandbits(64))
        return self.remote.ask("example", seat, label)

    def picture(self, seat: int | None) -> object:
        drawn = self.remote.ask("picture", seat, returns=Json | str | None)
        if not isinstance(drawn, dict):
            return drawn
        picture = object.__new__(Picture)
        vars(picture).update({name: drawn.get(name) for name in vars(Picture(1, 1))})
        picture.marks = msgspec.convert(picture.marks, list[Mark])
        return picture

    @cached_property
    def _told_at_start(self) -> tuple[Json, Json]:
        told: tuple[Json, Json] = self.remote.ask("terms", returns=tuple[Json, Json])
        return told

    def rules(self) -> Json:
        return self._told_at_start[0]

    def public_setup(self) -> Json:
        return self._told_at_start[1]

    view = _asks("view", Json)
    events = _asks("events", list[Json])
    account = _asks("account", list[Json])
    legal_for = _asks("legal_for", tuple[Any, ...] | None)
    accept = _asks("accept", Any)
    stand_in_action = _asks("stand_in_action", Any)
    position_text = _asks("position_text", str | None)
    current_scores = _asks("current_scores", _Numbers | None)
    habits = _asks("habits", dict[str, int | float])


class _SandboxedNarrator(Narrator):
    def __init__(self, process: RulesProcess, names: Sequence[str]) -> None:
        super().__init__(names)
        self.remote = Remote(process)
        self.goal, self.chapter = self.remote.make(inside.Teller, names, returns=tuple[str, str])

    def event(self, event: Json, forfeit_reason: str | None = None) -> str:
        told = self.remote.change("event", event, forfeit_reason, returns=tuple[str, str])
        text, self.chapter = told
        return str(text)

    def chapters_and_sentences(self, *arguments: Any) -> Any:
        method = "chapters_and_sentences"
        return self.remote.change(method, *arguments, returns=list[tuple[str, str]], seconds=60)

    deed, ending, question, hint = (
        _asks(name, str) for name in ("deed", "ending", "question", "hint")
    )
    opening, position, names_of, labels = (
        _asks(name, list[str]) for name in ("opening", "position", "names_of", "labels")
    )


class _SandboxedEncoding:
    def __init__(self, process: RulesProcess) -> None:
        self.remote = Remote(process)
        self.LARGEST = self.remote.make(inside.Coder, returns=int | float)

    encode = _asks("encode", _Numbers)
    action_names = _asks("action_names", list[Any])


@lru_cache(256)
def _terms_of(process: RulesProcess, options: str) -> _Terms:
    terms: _Terms = process.run(inside.terms, json.loads(options), returns=_Terms)
    return terms


class _Outcome(msgspec.Struct):
    reason: str
    ranks: tuple[int, ...]
    scores: _Numbers | None = None


def _result(told: Json, players: int) -> Result:
    try:
        outcome = msgspec.convert(told, _Outcome)
    except msgspec.ValidationError as error:
        raise GameError(f"its result makes no sense: {error}.") from None
    has_ranks = len(outcome.ranks) == players and all(0 < one <= players for one in outcome.ranks)
    if not has_ranks or len(outcome.scores or outcome.ranks) != players:
        raise GameError("its result must have a rank and a score for each seat.")
    details = {key: told[key] for key in told if key not in ("reason", "ranks")}
    return Result(outcome.reason, outcome.ranks, details)
