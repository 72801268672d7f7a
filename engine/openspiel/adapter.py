"""One of OpenSpiel's games behind our interface.

Chance nodes are played at once, so every position is a decision or the end. A seat is sent only
its own observation, and the names of its own actions.
"""

import json
from bisect import bisect
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import itemgetter
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Self

import pyspiel

from hegemon_kit.bases import MOVE_LIMIT
from hegemon_kit.chance import Chance
from hegemon_kit.game import (
    DEFAULT_BANK_MS,
    FORFEIT,
    Caveat,
    Game,
    IllegalAction,
    InvalidSetup,
    Json,
    Model,
    Result,
    Verdict,
    rank,
)

from . import PREFIX, probe
from .base import RESIGN, TextGame

if TYPE_CHECKING:
    from arena.replays.replay import Replay

VERSION: str = pyspiel.__version__
MAX_LISTED = 1000
"""More actions than this are sent as ranges, as their names would take hundreds of kilobytes."""
MAX_RECORDED_TEXT = 512 * 1024
"""Of a replay's positions. A game that prints more records only its last one."""
_FREE_MS_A_GAME = 20_000
_MOVE_MS_CHOICES = (500, 200, 100, 50, 20)
_PERFECT = pyspiel.GameType.Information.PERFECT_INFORMATION


class OpenSpielGame(TextGame):
    kind: ClassVar[Any]
    """OpenSpiel's `GameType`."""
    max_moves = probe.MAX_MOVES

    def __init__(self, players: int, setup: Json, told: Iterable[int] = ()) -> None:
        """`told` are the first outcomes of chance. Any more follow from the seed."""
        if players not in self.table_sizes:
            sizes = ", ".join(map(str, self.table_sizes))
            raise InvalidSetup(f"{self.name} is for {sizes} players, not {players}")
        if not isinstance(seed := setup.get("seed", ""), str):
            raise InvalidSetup("the seed must be text")
        self._begin(players, self.all_options(setup.get("options")), Chance(seed.encode()), told)

    def _begin(self, players: int, options: Json, random: Random, told: Iterable[int]) -> None:
        self.players, self.options = players, options
        self._loaded: tuple[str, str] = self.kind.short_name, self._parameters(players, options)
        self._game = _load(*self._loaded)
        self.state = self._game.new_initial_state()
        """OpenSpiel's own. It holds every secret."""
        # Not `perfect_information`, as an option can add secrets.
        self.has_secrets: bool = self._game.get_type().information != _PERFECT
        self.seat, self.forfeited, self.result, self.history = 0, frozenset(), None, []
        self._random, self._told = random, deque(told)
        self._outcomes: list[int] = []
        self._follows_seed = self._names_moves = True
        self._recorded: Json | None = None
        self._moves = self._revealed = 0
        self._first_outcomes = self._advance()

    # Setting up

    @classmethod
    def all_options(cls, chosen: Json | None = None) -> Json:
        options = super().all_options(chosen)
        if options != cls.defaults:
            cls._moves_per_seat(options)
        return options

    @classmethod
    def default_clock(cls, options: Json | None = None) -> tuple[int, int]:
        if cls.traits.clock:
            return cls.traits.clock
        affordable = _FREE_MS_A_GAME / max(1, cls._moves_per_seat(cls.all_options(options)))
        move_ms = next((ms for ms in _MOVE_MS_CHOICES if ms <= affordable), _MOVE_MS_CHOICES[-1])
        return move_ms, DEFAULT_BANK_MS

    @classmethod
    def _moves_per_seat(cls, options: Json) -> float:
        """Raises InvalidSetup if OpenSpiel cannot play with these options."""
        players = cls.table_sizes[0]
        parameters = cls._parameters(players, options)
        return _measure(cls.kind.short_name, parameters, players, options == cls.defaults)

    @classmethod
    def _parameters(cls, players: int, options: Json) -> str:
        """As JSON. Defaults are left out, as some follow from other parameters when not given."""
        chosen = {
            key: type(cls.defaults[key])(value)
            for key, value in options.items()
            if value != cls.defaults[key]
        }
        if "players" in cls.kind.parameter_specification:
            chosen["players"] = players
        return json.dumps(chosen, sort_keys=True)

    def rules(self) -> Json:
        in_force = self._game.get_parameters()
        return {key: in_force.get(key, value) for key, value in self.options.items()}

    def public_setup(self) -> Json:
        outcomes = self._first_outcomes
        return {"outcomes": outcomes} if outcomes and not self.has_secrets else {}

    # Playing

    def to_move(self) -> tuple[int, ...]:
        return self._waiting if self.result is None else ()

    def legal(self) -> Any:
        """None if the actions are too many to list."""
        return self.legal_for(self.seat)

    def legal_for(self, seat: int) -> tuple[Any, ...] | None:
        actions = self._actions(seat)
        return actions if len(actions) <= MAX_LISTED else None

    def example(self, seat: int, random: Random) -> Any:
        return random.choice(self._actions(seat))

    def stand_in_action(self) -> Any:
        return self._actions(self.seat)[0]

    def accept(self, seat: int, action: Any) -> Any:
        if self.result is not None:
            raise IllegalAction("the game is over")
        if type(action) in (int, float) and action in self._actions(seat):
            return int(action)
        if action == RESIGN and self.traits.engine_protocol == "gtp":
            return action
        spans = (f"{a}" if a == b else f"{a} to {b}" for a, b in _ranges(self._actions(seat)))
        raise IllegalAction(f"the legal actions are: {', '.join(spans):.500}")

    def apply(self, action: Any) -> None:
        seat, action = self.seat, self.accept(self.seat, action)
        event = {"seat": seat, "action": action}
        self.history.append(event)
        self._moves += 1
        if action == RESIGN:
            best, worst = self._game.max_utility(), self._game.min_utility()
            self._finish("resignation", [worst if one == seat else best for one in (0, 1)])
            return
        if self._names_moves:
            event["name"] = self._name(seat, action)
        self._chosen[seat] = action
        if self._waiting[1:]:
            self._wait_for(self._waiting[1:])
            return
        if self.state.is_simultaneous_node():
            self.state.apply_actions([self._chosen.get(one, 0) for one in range(self.players)])
        else:
            self.state.apply_action(action)
        if (outcomes := self._advance()) and not self.has_secrets:
            event["outcomes"] = outcomes

    def forfeit(self, *seats: int) -> None:
        self._record_forfeit(seats)
        if not self._chosen:
            self._revealed = len(self.history)
        if self.players - len(self.forfeited) < 2:
            self._finish(FORFEIT, self.state.returns())

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.state, twin.history = self.state.clone(), self.history.copy()
        twin._chosen, twin._legal = self._chosen.copy(), self._legal.copy()
        twin._outcomes, twin._told = self._outcomes.copy(), self._told.copy()
        if isinstance(self._random, Chance):  # a bot's copies share its Random, so that they vary
            twin._random = self._random.__deepcopy__({})
        return twin

    def imagined(self, random: Random) -> Self:
        twin = self.copy()
        twin._random = random
        return twin

    def _advance(self) -> list[int]:
        """Play chance up to the next decision, and return its outcomes."""
        state, known = self.state, len(self._outcomes)
        while state.is_chance_node():
            self._outcomes.append(self._draw(state.chance_outcomes()))
            if self.traits.solves_deal:
                state = self.state = _dealt(*self._loaded, tuple(self._outcomes)).clone()
            else:
                state.apply_action(self._outcomes[-1])
        self._chosen: dict[int, int] = {}
        self._legal: dict[int, tuple[int, ...]] = {}
        self._revealed = len(self.history)
        if state.is_terminal():
            self._finish("end", state.returns())
        elif self._moves >= self.max_moves:
            self._finish(MOVE_LIMIT, state.returns())
        elif state.is_simultaneous_node():
            self._wait_for([seat for seat in range(self.players) if state.legal_actions(seat)])
        else:
            self._wait_for([state.current_player()])
        return self._outcomes[known:]

    def _draw(self, chances: list[tuple[int, float]]) -> int:
        bounds = list(accumulate(map(itemgetter(1), chances)))
        drawn = chances[bisect(bounds, self._random.random() * bounds[-1])][0]
        if not self._told:
            return drawn
        told = self._told.popleft()
        if told != drawn and not dict(chances).get(told):
            raise IllegalAction(f"chance cannot give the outcome {told} here")
        self._follows_seed &= told == drawn
        return told

    def _wait_for(self, seats: Sequence[int]) -> None:
        self.seat, self._waiting = seats[0], tuple(seats)

    def _actions(self, seat: int) -> tuple[int, ...]:
        if seat not in self.to_move():
            return ()
        if seat not in self._legal:
            self._legal[seat] = tuple(self.state.legal_actions(seat))
        return self._legal[seat]

    def _finish(self, reason: str, returns: Sequence[float]) -> None:
        scores = _tidy(returns)
        self.result = Result(reason, rank(scores, self.forfeited), {"scores": scores})
        self._revealed = len(self.history)

    # What a seat is told

    def view(self, seat: int) -> Json:
        if (legal := self.legal_for(seat)) is None:
            ranges = _ranges(self._actions(seat))[:MAX_LISTED]
            return {"text": self.text(seat), "names": [], "ranges": ranges}
        return {"text": self.text(seat), "names": [self._name(seat, action) for action in legal]}

    def text(self, seat: int | None) -> str:
        if seat is None:
            return str(self.state)
        if self.kind.provides_observation_string:
            return str(self.state.observation_string(seat))
        return str(self.state.information_state_string(seat))

    def events(self, seat: int, since: int = 0) -> list[Json]:
        return [one for one in self.history[since : self._revealed] if self._may_see(seat, one)]

    def event_count(self) -> int:
        return self._revealed

    def account(self, seat: int) -> list[Json]:
        return [one if self._may_see(seat, one) else {"seat": one["seat"]} for one in self.history]

    def _may_see(self, seat: int, event: Json) -> bool:
        return not self.has_secrets or event["seat"] == seat or event["action"] == FORFEIT

    def _name(self, seat: int, action: int) -> str:
        return str(self.state.action_to_string(seat, action))

    @classmethod
    def model(cls, start: Json, random: Random) -> Model:
        game = object.__new__(cls)  # the referee has tried these options already
        game._begin(start["players"], start["rules"], random, start.get("outcomes", ()))
        game._names_moves = False  # a search has no use for them, and some take long
        return super().model(start, random) if game.has_secrets else _Follower(game, start["seat"])

    # Showing and recording

    def choices(self, seat: int | None) -> dict[int, str]:
        if seat is None or not (legal := self.legal_for(seat)):
            return {}
        if self.traits.engine_protocol == "uci":
            return dict(zip(legal, uci_moves(self.state, legal), strict=True))
        return {action: self._name(seat, action) for action in legal}

    def current_scores(self) -> list[float] | None:
        return list(self.result.details["scores"]) if self.result else _tidy(self.state.returns())

    def has_used_chance(self) -> bool:
        return bool(self._outcomes)

    @classmethod
    def rules_page(cls) -> str:
        from .page import page

        return page(cls)

    def replay_record(self) -> Json:
        again = object.__new__(type(self))
        again._begin(self.players, self.options, Random(0), self._outcomes)
        again._names_moves = False
        moves = [event for event in self.history if event["action"] != FORFEIT]
        positions, size = [], 0
        for move in moves:
            positions.append(again.text(None))
            if (size := size + len(positions[-1].encode())) > MAX_RECORDED_TEXT:
                positions = []
                break
            if move is not moves[-1]:  # scoring the end can be slow, and has been done
                again.apply(move["action"])
        return {
            "openspiel": VERSION,
            "chance": self._outcomes,
            "names": [move.get("name", RESIGN) for move in moves],
            "positions": [*positions, self.text(None)],
        }

    @classmethod
    def from_replay(cls, replay: "Replay") -> Game:
        try:
            game = cls(len(replay.players), replay.setup, (replay.record or {}).get("chance", ()))
        except IllegalAction as error:
            raise InvalidSetup(str(error)) from None
        game._recorded = replay.record
        return game

    def check_record(self) -> Caveat | None:
        if self._recorded is None:
            return None
        version = self._recorded["openspiel"]
        is_dealt = self._follows_seed and self._outcomes == self._recorded["chance"]
        if version == VERSION:
            if not is_dealt:
                raise IllegalAction("its chance outcomes are not those that its seed gives")
            for key, right in self.replay_record().items():
                if self._recorded[key] != right:
                    raise IllegalAction(f"its {key} are not those that its moves give")
            return None
        versions = f"It was played with OpenSpiel {version}, and checked with {VERSION}"
        if is_dealt:
            return Caveat(Verdict.CHECKED, f"{versions}.")
        return Caveat(
            Verdict.DISPUTED,
            f"{versions}, which draws other chance from its seed. The moves and the result fit "
            f"the recorded chance, but that could not be checked. Use OpenSpiel {version}.",
        )


class _Follower(Model):
    """Plays a game of perfect information along, from a seat's events."""

    def __init__(self, game: OpenSpielGame, seat: int) -> None:
        self._game, self._seat, self._followed = game, seat, 0

    def sample(self, view: Json, events: Sequence[Json]) -> Game:
        for event in events[self._followed :]:
            self._game._told.extend(event.get("outcomes", ()))
            if event["action"] == FORFEIT:
                self._game.forfeit(event["seat"])
            else:
                self._game.apply(event["action"])
        self._followed = len(events)
        game = self._game.copy()
        if game.result is None:  # so that `legal` and `apply` start with the bot
            game._wait_for(sorted(game.to_move(), key=lambda seat: seat != self._seat))
        return game


def uci_moves(state: Any, actions: Iterable[int]) -> Iterator[str]:
    """Chess actions as engines write them, such as e2e4 or a7a8q."""
    board, is_960 = state.board(), state.get_game().get_parameters()["chess960"]
    return (pyspiel.chess.action_to_move(one, board).to_lan(is_960, board) for one in actions)


@lru_cache(maxsize=64)
def _load(name: str, parameters: str) -> Any:
    try:
        return pyspiel.load_game(name, json.loads(parameters))
    except pyspiel.SpielError as error:
        raise InvalidSetup(f"OpenSpiel cannot load {name} with {parameters}: {error}") from None


@lru_cache(maxsize=256)
def _dealt(name: str, parameters: str, cards: tuple[int, ...]) -> Any:
    if not cards:
        return _load(name, parameters).new_initial_state()
    return _dealt(name, parameters, cards[:-1]).child(cards[-1])


@lru_cache(maxsize=256)
def _measure(name: str, parameters: str, players: int, is_known_to_work: bool) -> float:
    if is_known_to_work:
        return probe.moves_per_seat(_load(name, parameters))
    try:
        seats, moves = probe.try_elsewhere(name, json.loads(parameters))
    except ValueError as error:
        raise InvalidSetup(f"OpenSpiel cannot play {name} with these options: {error}") from None
    if seats != players:
        raise InvalidSetup(f"with these options, {PREFIX}{name} has {seats} seats, not {players}")
    return moves


def _ranges(actions: Sequence[int]) -> list[list[int]]:
    """Each as [first, last]."""
    ranges: list[list[int]] = []
    for action in actions:
        if ranges and ranges[-1][1] == action - 1:
            ranges[-1][1] = action
        else:
            ranges.append([action, action])
    return ranges


def _tidy(returns: Sequence[float]) -> list[float]:
    return [int(number) if number == int(number) else number for number in returns]
