"""One game of random moves, which can be played again to see whether it comes out the same.

Like the inspections, it runs in the sandbox for a Python folder.
"""

import json
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from math import inf
from random import Random
from typing import Any, NamedTuple

from arena.deals import Deal
from arena.games.watchdog import GameCode
from hegemon_kit.game import Game
from hegemon_kit.playthrough import Move, Playthrough, require_storable
from hegemon_kit.rounds import MAX_MOVES, MOVE_LIMIT, RoundGame
from hegemon_kit.rules import GameError, IllegalAction, Json, Result

MAX_EXACT_NUMBER = 2**53
_INSPECTED_AT_FIRST = 8  # positions; later ones are inspected ever more rarely


class Case(NamedTuple):
    """All that a trial follows from."""

    game: str
    options: Json
    players: int
    seed: int


class OutOfTime(BaseException):
    """Not an Exception, as it is no fault of the game."""


class Round(NamedTuple):
    """One move of each seat that is to move. In a game of turns, that is one seat."""

    position: str
    """A digest of what those seats were shown."""
    moves: list[Move]


@dataclass
class Trial:
    rules: type[Game]
    case: Case
    code: GameCode
    rounds: list[Round] = field(default_factory=list)
    message_bytes: list[int] = field(default_factory=list)
    picture_bytes: list[int] = field(default_factory=list)
    place: str = "at the start"
    """Where the trial is now, for the report of a fault."""
    deadline: float = inf
    result: Result | None = None
    """None if the game was cut short."""
    record: Json | None = None

    def start(self) -> Game:
        self.place = "at the start"
        with self.code:
            _, options, players, seed = self.case
            self.setup = Deal.from_seed(seed, 0).setup(self.rules, players, options)
            return self.rules(players, self.setup)

    def mind_the_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime

    def inspect(self, inspection: Callable[[Any], None]) -> None:
        """Raises GameError or OutOfTime."""
        inspection(self)

    def play(self, to_follow: bool = True, most_rounds: float = inf) -> None:
        """Until the deadline, but one round at least. It is quicker if nobody will follow it."""
        game, random = self.start(), Random(self.case.seed)
        playthrough = Playthrough(game)
        with self.code:
            to_json(playthrough.greeting(0), "the options")
        limit = game.max_moves if isinstance(game, RoundGame) else MAX_MOVES
        while game.result is None:
            self.place = f"at move {(made := len(playthrough.moves))}"
            with self.code:
                if made >= limit:
                    raise _never_ends()
                position, moves = digest(game) if to_follow else "", []
                if made and (len(self.rounds) >= most_rounds or time.monotonic() > self.deadline):
                    self.rounds.append(Round(position, []))
                    return
                for seat in playthrough.waiting():
                    self.message_bytes.append(len(to_json(playthrough.question(seat), "a message")))
                    moves.append(Move(seat, _random_action(game, seat, random)))
                for seat, action, *_ in moves:
                    if (refusal := playthrough.answer(seat, action)) is not None:
                        raise _refused(action, refusal)
            self.rounds.append(Round(position, moves))
        self.place = "at the end"
        with self.code:
            if game.result.reason == MOVE_LIMIT and limit == MAX_MOVES:
                raise _never_ends()
            to_json(playthrough.farewell(0), "the result")
            self.rounds.append(Round(digest(game), []))
            self.record = game.replay_record() if to_follow else None
        self.result = game.result

    @property
    def moves(self) -> list[Move]:
        return [move for played in self.rounds for move in played.moves]

    def follow(self, cause: str, inspect: Callable[[Game], object]) -> None:
        """Make the same moves again, and inspect some positions on the way.

        If the game then goes differently, `cause` is the fault.
        """
        game, random, made = self.start(), Random(self.case.seed), 0
        for number, (position, moves) in enumerate(self.rounds):
            self.place = place = f"at move {made}" if moves or not self.result else "at the end"
            self.mind_the_time()
            with self.code:
                if not moves or random.randrange(number + 1) < _INSPECTED_AT_FIRST:
                    if digest(game) != position:
                        raise GameError(cause)
                    inspect(game)
                    self.place = place
                    if digest(game) != position:
                        raise GameError(cause)
                try:
                    for move in moves:
                        game.apply(move.action)
                except IllegalAction:
                    raise GameError(cause) from None
            made += len(moves)


def digest(game: Game) -> str:
    """Of what the movers are shown. At the end, of every view and the result."""
    if game.result is not None:
        shown = [game.result.to_json(), *(view_of(game, seat) for seat in range(game.players))]
    else:
        shown = [{"seat": seat, **choice_of(game, seat)} for seat in game.to_move()]
    return sha256(json.dumps(shown, sort_keys=True).encode()).hexdigest()


def choice_of(game: Game, seat: int) -> Json:
    legal = to_json(game.legal_for(seat), f"an action of seat {seat}")
    return {"view": view_of(game, seat), "legal": json.loads(legal)}


def view_of(game: Game, seat: int) -> Json:
    view = json.loads(to_json(game.view(seat), f"the view of seat {seat}"))
    if not isinstance(view, dict):
        raise GameError(f"the view of seat {seat} must be a dict, but it is {view!r:.60}.")
    return view


def to_json(value: object, what: str) -> bytes:
    try:
        return json.dumps(
            value, allow_nan=False, ensure_ascii=False, separators=(",", ":")
        ).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise GameError(
            f"{what} is not JSON: {error}. Use only dicts with text keys, lists, text, numbers, "
            "True, False and None."
        ) from None


def parts_of(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """A JSON value and all that is in it, each with the keys that lead there."""
    yield path, value
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from parts_of(value[key], (*path, key))


def _random_action(game: Game, seat: int, random: Random) -> Any:
    text = to_json(game.example(seat, random), f"an action of seat {seat}")
    action = json.loads(text)
    try:
        require_storable(action, len(text))
    except IllegalAction as error:
        raise _refused(action, str(error)) from None
    parts = parts_of(action) if re.search(rb"\d{16}", text) else ()
    if any(type(part) is int and abs(part) > MAX_EXACT_NUMBER for _, part in parts):
        raise GameError(
            f"the action {action!r:.200} holds a number above 2**53, which bots in some "
            "languages would round. Write it as text."
        )
    return action


def _refused(action: Any, reason: str) -> GameError:
    return GameError(f"`example` gave {action!r:.200}, which is refused: {reason}")


def _never_ends() -> GameError:
    return GameError(
        f"the game did not end in {MAX_MOVES:,} moves. Call self.finish on every way to the end. "
        "If random play may go on for ever, set a lower `max_moves`, and the game ends there."
    )
