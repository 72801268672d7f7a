"""One of OpenSpiel's games behind our interface.

Chance nodes are played at once, so every position is a decision or the end. A seat is sent only
its own observation, and the names of its own actions.
"""

import json
import re
from bisect import bisect
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from operator import itemgetter
from random import Random
from typing import Any, ClassVar, Self

import pyspiel

from hegemon_kit.chance import Chance, CopiedChance
from hegemon_kit.game import Caveat, Confirmation
from hegemon_kit.rounds import as_scores
from hegemon_kit.rules import FORFEIT, IllegalAction, InvalidSetup, Json
from hegemon_kit.sides import rivals
from hegemon_kit.traits import DEFAULT_BANK_MS

from . import probe
from .base import TextGame
from .handicap import handicap_moves
from .page import page
from .traits import PREFIX
from .words import RESIGN

VERSION: str = pyspiel.__version__
MAX_LISTED = 1000
"""More actions than this are sent as ranges, as their names would take hundreds of kilobytes."""
MAX_RECORDED_TEXT = 512 * 1024
"""Of a replay's positions. A game that prints more records only its last one."""
_FREE_MS_A_GAME = 20_000
_MOVE_MS_CHOICES = (500, 200, 100, 50, 20)
_NO_REPEATS = "no_repeats"
"""In a record. A game without it may have ended in a draw by a repeated position."""
_REPETITION = "repetition"
"""In a record. A game without it may have gone on after a position came for the third time."""
_SIDES = "sides"
"""In a record. Without it, partners were ranked as rivals."""
_FEN = re.compile(
    r"(?=[^K]*K[^K]* [wb] )(?=[^k]*k[^k]* [wb] )([1-8pnbrqkPNBRQK]{1,8}/){7}[1-8pnbrqkPNBRQK]{1,8}"
    r" [wb] (-|[KQkq]{1,4}) (-|[a-h][36])( [0-9]{1,3} [0-9]{1,4})?"
)
_PERFECT = pyspiel.GameType.Information.PERFECT_INFORMATION


class OpenSpielGame(TextGame):
    kind: ClassVar[Any]
    """OpenSpiel's `GameType`."""
    max_moves = probe.MAX_MOVES

    _recorded: Json | None = None
    _told: deque[int] = deque()
    """Outcomes of chance from a replay's record. They take the place of those drawn."""
    _follows_seed = True

    def __init__(self, players: int, setup: Json, chance: Chance | None = None) -> None:
        self._position: Json = {"position": setup["position"]} if "position" in setup else {}
        super().__init__(players, setup, chance)

    def public_setup(self) -> Json:
        return super().public_setup() | self._position

    def _first_state(self) -> Any:
        """In chess, an opening may give the position."""
        if not self._position:
            return self._game.new_initial_state()
        with suppress(pyspiel.SpielError):
            fen = str(self._position["position"])
            if self.traits.engine_protocol == "uci" and _FEN.fullmatch(fen):
                (state := self._game.new_initial_state(fen)).is_terminal()  # which may raise
                return state
        raise InvalidSetup(f"{fen!r:.100} is not a position of this game")

    def start(self) -> None:
        self._loaded = self.kind.short_name, self._parameters(self.players, self.options)
        self._game = _load(*self._loaded)
        self.state = self._first_state()
        """OpenSpiel's own. It holds every secret."""
        # Not `perfect_information`, as an option can add secrets.
        self._progress.is_open = self._game.get_type().information == _PERFECT
        self._forbids_repeats = self.traits.forbids_repeats and (
            self._recorded is None or _NO_REPEATS in self._recorded
        )
        if self._recorded is not None and _SIDES not in self._recorded and self.traits.teams == 2:
            self._progress.shape = rivals(self.players)
        self._outcomes: list[int] = []
        for point in handicap_moves(self.options) if self.traits.engine_protocol == "gtp" else ():
            self.state.apply_action(point)
        self._mends_repetition = self.traits.engine_protocol == "uci" and (
            self._recorded is None or _REPETITION in self._recorded
        )
        self._missed_position = "", 0
        """In chess: one that OpenSpiel will not know again, and how often it has come."""
        self._advance()
        self._filled = 0
        """Where repeats are forbidden, a bit for each point that has held a stone."""
        if self._forbids_repeats:
            handicap = set(range(self._game.num_distinct_actions())) - {*self.state.legal_actions()}
            self._filled = sum(1 << point for point in handicap)

    # Setting up

    @classmethod
    def all_options(cls, chosen: Json | None = None) -> Json:
        options = super().all_options(chosen)
        if options != cls.defaults:
            cls._moves_per_seat(options)
        return options

    @classmethod
    def seats_by_side(cls, players: int, options: Json) -> Iterable[Iterable[int]]:
        teams = cls.traits.teams
        sides = teams if teams and players % teams == 0 else players
        return [range(side, players, sides) for side in range(sides)]

    @classmethod
    def ranking_in_force(cls, players: int, options: Json) -> tuple[str | None, float | None]:
        """Returns have a size if they go beyond a win and a loss at the smallest table."""
        here, smallest = (
            _load(cls.kind.short_name, cls._parameters(size, options))
            for size in (players, cls.table_sizes[0])
        )
        has_size = smallest.min_utility() < -1 or smallest.max_utility() > 1
        return cls.traits.ranked_by or ("score" if has_size else None), here.min_utility()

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
        if cls.traits.engine_protocol == "gtp" and handicap_moves(options):
            del chosen["handicap"]
        if "players" in cls.kind.parameter_specification:
            chosen["players"] = players
        return json.dumps(chosen, sort_keys=True)

    def rules(self) -> Json:
        in_force = self._game.get_parameters()
        in_force.pop("handicap", None)  # which we may have placed ourselves
        return {key: in_force.get(key, value) for key, value in self.options.items()}

    # Playing

    def actions(self, seat: int) -> Sequence[int] | None:
        return actions if len(actions := self._all_actions(seat)) <= MAX_LISTED else None

    def legal_for(self, seat: int) -> tuple[Any, ...] | None:
        return super().legal_for(seat) if seat in self.to_move() else ()

    def example(self, seat: int, random: Random) -> Any:
        while self._repeats(action := random.choice(self._offered(seat))):
            pass
        return action

    def stand_in_action(self) -> Any:
        return self._all_actions(self.seat)[0]

    def accept(self, seat: int, action: Any) -> Any:
        if self.result is not None:
            raise IllegalAction("the game is over")
        if type(action) in (int, float) and action in self._offered(seat):
            if self._repeats(int(action)):
                raise IllegalAction("it would repeat an earlier position")
            return int(action)
        if action == RESIGN and self.traits.engine_protocol == "gtp":
            return action
        spans = (f"{a}" if a == b else f"{a} to {b}" for a, b in _ranges(self._all_actions(seat)))
        raise IllegalAction(f"the legal actions are: {', '.join(spans):.500}")

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.state, twin._progress = self.state.clone(), self._progress.copy()
        twin.history, twin._legal = twin._progress.events, self._legal.copy()
        twin._outcomes, twin._told = self._outcomes.copy(), self._told.copy()
        return twin

    def _event_of_move(self, seat: int, action: Any) -> Json:
        # A bot's search has no use for names, and some take long.
        if action == RESIGN or type(self.random) is CopiedChance:
            return {"seat": seat, "action": action}
        return {"seat": seat, "action": action, "name": self._name(seat, action)}

    def _make_chosen_moves(self, actions: dict[int, Any]) -> None:
        if self.state.is_simultaneous_node():
            self.state.apply_actions([actions.get(seat, 0) for seat in range(self.players)])
        elif (action := actions[self.seat]) != RESIGN:
            self.state.apply_action(action)
            self._filled |= self._forbids_repeats << action
            if self._mends_repetition:
                self._count_repetition()
        else:
            best, worst = self._game.max_utility(), self._game.min_utility()
            self.finish([worst if seat == self.seat else best for seat in (0, 1)], "resignation")
        self._advance()

    def _count_repetition(self) -> None:
        """OpenSpiel tells positions apart by an en passant capture even if it is not legal."""
        *parts, passed, clock, _ = str(self.state).split()
        position, (missed, times) = " ".join(parts), self._missed_position
        if clock == "0":
            actions = self.state.legal_actions() if passed != "-" else ()
            names = (self.state.action_to_string(action) for action in actions)
            is_missed = actions and not any(re.match(f"[a-h]x{passed}", name) for name in names)
            self._missed_position = (position, 1) if is_missed else ("", 0)
        elif position == missed:
            self._missed_position = missed, times + 1
            if times + 1 == 3:
                self.finish([0, 0])

    def _coming_movers(self) -> Sequence[int]:
        if self.state.is_simultaneous_node():
            return [seat for seat in range(self.players) if self.state.legal_actions(seat)]
        return (self.state.current_player(),)

    def _advance(self) -> None:
        """Play chance up to the next decision."""
        state = self.state
        while state.is_chance_node():
            self._outcomes.append(self._draw(state.chance_outcomes()))
            if self.traits.solves_deal:
                state = self.state = _dealt(*self._loaded, tuple(self._outcomes)).clone()
            else:
                state.apply_action(self._outcomes[-1])
        self._legal: dict[int, list[int]] = {}
        if state.is_terminal():
            self.finish(state.returns())

    def _draw(self, chances: list[tuple[int, float]]) -> int:
        chance = self._progress.random
        if type(chance) is CopiedChance and chance.told:
            told = chance.told.popleft()
        else:
            bounds = list(accumulate(map(itemgetter(1), chances)))
            drawn = chances[bisect(bounds, chance.random() * bounds[-1])][0]
            if not self._told or (told := self._told.popleft()) == drawn:
                return drawn
        if not dict(chances).get(told):
            raise IllegalAction(f"chance cannot give the outcome {told} here")
        self._follows_seed = False
        return told

    def _chance_to_tell(self, draws: Sequence[int]) -> Json:
        return {"outcomes": self._outcomes[-len(draws) :]}

    @classmethod
    def _chance_as_told(cls, told: Json) -> list[int]:
        return list(told.get("outcomes", ()))

    def _all_actions(self, seat: int) -> list[int]:
        offered = self._offered(seat)
        return [one for one in offered if not self._repeats(one)] if self._filled else offered

    def _offered(self, seat: int) -> list[int]:
        if seat not in self._legal:
            self._legal[seat] = self.state.legal_actions(seat)
        return self._legal[seat]

    def _repeats(self, action: int) -> bool:
        """In Go. Only a point that has held a stone before can bring a position back."""
        if not self._filled >> action & 1 or action == self._offered(self.seat)[-1]:  # a pass
            return False
        after = self.state.child(action)
        is_last_move = after.move_number() >= self._game.max_game_length()
        return bool(after.is_terminal()) and not (is_last_move and any(after.returns()))

    # What a seat is told

    def view(self, seat: int) -> Json:
        view: Json = {"text": self.text(seat)}
        if self.traits.tells_memory:
            view["memory"] = str(self.state.information_state_string(seat))
        if (legal := self.legal_for(seat)) is None:
            return view | {"names": [], "ranges": _ranges(self._all_actions(seat))[:MAX_LISTED]}
        return view | {"names": [self._name(seat, action) for action in legal]}

    def text(self, seat: int | None) -> str:
        if seat is None:
            return str(self.state)
        if self.kind.provides_observation_string:
            return str(self.state.observation_string(seat))
        return str(self.state.information_state_string(seat))

    def _name(self, seat: int, action: int) -> str:
        return str(self.state.action_to_string(seat, action))

    # Showing and recording

    def choices(self, seat: int | None) -> dict[int, str]:
        if seat is None or not (legal := self.legal_for(seat)):
            return {}
        if self.traits.engine_protocol == "uci":
            return dict(zip(legal, uci_moves(self.state, legal), strict=True))
        return {action: self._name(seat, action) for action in legal}

    def current_scores(self) -> list[float] | None:
        return (
            super().current_scores()
            if self.result
            else as_scores(self.state.returns(), self.players)
        )

    @classmethod
    def rules_page(cls) -> str:
        return page(cls)

    def replay_record(self) -> Json:
        start = {"options": self.options, **self._position}
        again = type(self)(self.players, start, CopiedChance(Random(0), self._outcomes))
        again._forbids_repeats, again._filled = False, 0  # its moves are known to be legal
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
            **self.contest_shape.to_json(),
            **({_NO_REPEATS: True} if self._forbids_repeats else {}),
            **({_REPETITION: True} if self._missed_position[1] == 3 else {}),
        }

    @classmethod
    def from_record(cls, players: int, setup: Json, record: Json | None) -> Self:
        game = cls.__new__(cls)
        game._recorded, game._told = record, deque((record or {}).get("chance", ()))
        try:
            cls.__init__(game, players, setup)
        except IllegalAction as error:
            raise InvalidSetup(str(error)) from None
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
                if self._recorded.get(key) != right:
                    raise IllegalAction(f"its {key} are not those that its moves give")
            return None
        versions = f"It was played with OpenSpiel {version}, and checked with {VERSION}"
        if is_dealt:
            return Caveat(Confirmation.CHECKED, f"{versions}.")
        return Caveat(
            Confirmation.DISPUTED,
            f"{versions}, which draws other chance from its seed. The moves and the result fit "
            f"the recorded chance, but that could not be checked. Use OpenSpiel {version}.",
        )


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
