"""One game as a log of questions and answers.

It does no input or output. Its log is all that is needed to go on with it in another process.
"""

import gc
import json
import reprlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .chance import ExampleChance
from .game import Game
from .rules import GameError, IllegalAction, Json
from .traits import DEFAULT_BANK_MS, DEFAULT_MOVE_MS
from .values import as_json, is_same

PROTOCOL = 1
MAX_ACTION_KIB = 64
MAX_ACTION_DEPTH = 16


class Clock(NamedTuple):
    move_ms: int = DEFAULT_MOVE_MS
    bank_ms: int = DEFAULT_BANK_MS

    def to_json(self) -> Json:
        return self._asdict()

    def bank_after(self, bank_ms: float, ms: float) -> float:
        return bank_ms if ms <= self.move_ms else max(0, bank_ms - (ms - self.move_ms))


class Move(NamedTuple):
    seat: int
    action: Any
    ms: float | None = None
    bank_ms: float | None = None
    default: str | None = None
    """Why the game's default action was played for the seat: "timeout" or "illegal"."""


class PackedMove(Move):
    """It keeps a large action as JSON text, which takes a tenth of the room."""

    __slots__ = ()

    @property
    def action(self) -> Any:
        return json.loads(self[1])


class Forfeit(NamedTuple):
    seat: int
    move: int
    """How many moves were made before it."""
    reason: str


class Asking(NamedTuple):
    """The moment at which a round's questions go out."""

    seats: Sequence[int]


Step = Move | Forfeit | Asking


class _Renumbered(dict[str, Any]):
    """A question whose id does not tell how many moves the others have made."""

    move: int


def move_of(message: Json) -> Any:
    """The number in the log of the move that a message asks for, or None."""
    return message.move if type(message) is _Renumbered else message.get("id")


def require_storable(action: Any, size: int) -> None:
    """`size` is in bytes of JSON. Raises IllegalAction."""
    if size > MAX_ACTION_KIB * 1024:
        raise IllegalAction(f"it takes {size:,} bytes, and an action may take {MAX_ACTION_KIB} KiB")
    if nests_deeper(action, MAX_ACTION_DEPTH):
        raise IllegalAction("it holds too many brackets")


def nests_deeper(value: Any, levels: int) -> bool:
    layer = [value]
    while layer and levels >= 0:
        layer, levels = gc.get_referents(*layer), levels - 1  # all that its lists and dicts hold
    return bool(layer)


def question_in(game: Game, seat: int, move: int, told: int, bot_seed: int) -> Json:
    """For move number `move`, with the events after the first `told`. Its bank is still to set."""
    message: Json = {
        "type": "decide",
        "id": move,
        "view": game.view(seat),
        "events": game.events(seat, told),
        "legal": game.legal_for(seat),
        "bank_ms": 0,
    }
    if game.secret_move_count:
        message["id"] = sum(event["seat"] == seat for event in game.events(seat))
    if message["legal"] is None:
        chance = ExampleChance(f"example {bot_seed} {message['id']}")  # repeatable
        message["example"] = game.example(seat, chance)
    return message


class Playthrough:
    """Ask the seats in `waiting`, and give it their answers. It plays for those that forfeit."""

    def __init__(
        self, game: Game, bot_seeds: Sequence[int] = (), clock: Clock | None = None
    ) -> None:
        self.game, self.clock = game, clock or Clock()
        self.moves: list[Move] = []
        self.forfeits: list[Forfeit] = []
        self.answers: dict[int, Move] = {}
        """Held back until their round is complete."""
        self.told = Counter[int]()
        """By seat, up to which event it has been told."""
        self._bot_seeds = bot_seeds or [0] * game.players
        self._banks: list[float] = [self.clock.bank_ms] * game.players
        self._log_referees_forfeits()

    def waiting(self) -> Sequence[int]:
        """The seats that owe an answer. With none, it is over or awaits its referee."""
        movers, out = self.game.to_move(), self.game.forfeited
        if out or self.answers:
            return tuple(seat for seat in movers if seat not in out and seat not in self.answers)
        return movers

    # What a seat is told

    def greeting(self, seat: int) -> Json:
        return {
            "type": "start",
            "protocol": PROTOCOL,
            "game": self.game.name,
            "seat": seat,
            "players": self.game.players,
            "bot_seed": self._bot_seeds[seat],
            "rules": self.game.rules(),
            "clock": self.clock.to_json(),
            **self.game.contest_shape.to_json(),
            **self.game.public_setup(),
        }

    def question(self, seat: int, make: Callable[..., Json] = question_in) -> Json:
        game = self.game
        move = len(self.moves) + game.to_move().index(seat)
        message = make(game, seat, move, self.told[seat], self._bot_seeds[seat])
        message["bank_ms"], self.told[seat] = int(self._banks[seat]), game.event_count()
        if game.secret_move_count:
            message = _Renumbered(message)
            message.move = move
        return message

    def farewell(self, seat: int) -> Json:
        game = self.game
        assert game.result is not None
        events, self.told[seat] = game.events(seat, self.told[seat]), game.event_count()
        return {"type": "end", "events": events, "result": game.result.to_json()}

    # What a seat does

    def answer(self, seat: int, action: Any, ms: float | None = None) -> str | None:
        """Returns why the action is not legal, and then nothing has changed.

        `ms` is None for a player who has no clock.
        """
        try:
            action = self._accept(seat, action)
        except IllegalAction as refusal:
            return str(refusal)
        move = Move(seat, action, ms, None if ms is None else int(self._banks[seat]))
        if len(self.game.to_move()) == 1:
            self._make(move)
        else:
            self.answers[seat] = move
        if self.answers or self.game.forfeited:
            self.make_complete_rounds()
        return None

    def play_default(self, seat: int, reason: str, ms: float | None = None) -> None:
        """In a game that has a `default_action`."""
        action, bank_ms = self._default_action(seat), int(self._banks[seat])
        self.answers[seat] = Move(seat, action, ms, bank_ms, reason)
        self.make_complete_rounds()

    def put_out(self, reasons: Mapping[int, str]) -> None:
        """Together, and before their round, so that no seat gains from its place in the order."""
        made, game = len(self.moves), self.game
        if game.result is None:
            leaving = (seat for seat in reasons if seat not in game.forfeited)
            self._forfeit([Forfeit(seat, made, reasons[seat]) for seat in leaving])
            self.make_complete_rounds()

    def make_complete_rounds(self) -> None:
        game, answers = self.game, self.answers
        while movers := game.to_move():
            for seat in movers:
                if seat not in answers and seat not in game.forfeited:
                    return
            for seat in movers:
                is_own = seat in answers
                self._make(answers.pop(seat) if is_own else Move(seat, game.stand_in_action(), 0))
        answers.clear()

    def _accept(self, seat: int, action: Any) -> Any:
        return as_json(self.game.accept(seat, action))

    def _default_action(self, seat: int) -> Any:
        if (default_action := type(self.game).default_action) is None:
            raise IllegalAction("this game has no default action")
        action = default_action(self.game, seat)
        try:
            return as_json(self.game.accept(seat, action))
        except IllegalAction as error:
            raise GameError(f"`default_action` gave {action!r:.200}, but {error}") from None

    def _make(self, move: Move) -> None:
        self.game.apply(move.action)
        self._log(move)

    def _log(self, move: Move) -> None:
        self.moves.append(move)
        if move.ms:
            self._banks[move.seat] = self.clock.bank_after(self._banks[move.seat], move.ms)
        if self.game.forfeits_by_referee:
            self._log_referees_forfeits()

    def _log_referees_forfeits(self) -> None:
        logged = {out.seat for out in self.forfeits}
        new = (seat for seat in self.game.forfeits_by_referee if seat not in logged)
        self.forfeits += [Forfeit(seat, len(self.moves), "illegal") for seat in new]

    def _forfeit(self, leavers: Sequence[Forfeit]) -> None:
        if leavers:
            self.game.hear_reasons({out.seat: out.reason for out in leavers})
            self.game.forfeit(*(out.seat for out in leavers))
            self.forfeits += leavers
            for out in leavers:
                self.answers.pop(out.seat, None)

    # Going through a log

    def follow(self, moves: Sequence[Move], forfeits: Sequence[Forfeit]) -> Iterator[Step]:
        """Yields each step just before it is made. Raises IllegalAction at the first false one.

        The moves of a last round that is not complete become held answers.
        """
        game, due = self.game, sorted(forfeits, key=lambda out: out.move)
        while True:
            made, movers = len(self.moves), game.to_move()
            if game.forfeits_by_referee:
                declared = [out for out in self.forfeits if out.move == made]
                due = [out for out in due if out not in declared]
                yield from declared
            if game.result:
                break
            played = moves[made : made + len(movers)]
            asked: Sequence[Forfeit] = ()
            if due and due[0].move == made:
                unasked, asked = self._by_moment([out for out in due if out.move == made])
                del due[: len(unasked) + len(asked)]
                yield from unasked
                self._forfeit(unasked)
            if game.result or not movers:
                break
            for move in played:
                if move.bank_ms is not None and move.seat in movers:
                    self._banks[move.seat] = move.bank_ms
            yield Asking(self.waiting() if game.forfeited else movers)
            if asked:
                yield from asked
                self._forfeit(asked)
            if game.result or len(played) < len(movers):
                break
            for move in played:
                self._require_legal(move)
                yield move
                self._make(move)
        if game.result and len(moves) > len(self.moves):
            raise IllegalAction("the game is already over")
        if due:
            raise IllegalAction(f"the forfeit at move {due[0].move} is never reached")
        self._hold_the_rest(moves)

    def take_as_followed(self, moves: Sequence[Move], made: int, forfeits: list[Forfeit]) -> None:
        """In place of `follow`, where the game has made that many of the moves by itself."""
        self.forfeits = forfeits
        for move in moves[:made]:
            if move.bank_ms is not None:
                self._banks[move.seat] = move.bank_ms
            self._log(move)
        self._hold_the_rest(moves)

    def _hold_the_rest(self, moves: Sequence[Move]) -> None:
        waiting = self.waiting()
        self.answers = {
            move.seat: move for move in moves[len(self.moves) :] if move.seat in waiting
        }

    def _by_moment(self, leavers: list[Forfeit]) -> tuple[list[Forfeit], list[Forfeit]]:
        """Those that left before the questions, as when they never got ready, and the others."""
        game, movers = self.game, self.game.to_move()
        asked = [out for out in leavers[-len(movers) :] if out.seat in movers]
        unasked = leavers[: -len(movers)] + [o for o in leavers[-len(movers) :] if o not in asked]
        if not movers or any(out.seat not in range(game.players) for out in leavers):
            return leavers, []
        ends_there = game.contest_shape.is_ended_by([*game.forfeited, *(o.seat for o in unasked)])
        return (leavers, []) if ends_there else (unasked, asked)

    def _require_legal(self, move: Move) -> None:
        game, seat = self.game, move.seat
        if seat != game.seat:
            raise IllegalAction(f"seat {seat} moves, but it is seat {game.seat}'s turn")
        try:
            self._accept(seat, move.action)
        except IllegalAction as error:
            raise IllegalAction(
                f"seat {seat} plays {reprlib.repr(move.action)}, but {error}"
            ) from None
        if move.default and not is_same(move.action, self._default_action(seat)):
            raise IllegalAction(f"seat {seat}'s move is marked as the default action, but is not")
        if seat in game.forfeited and not is_same(move.action, game.stand_in_action()):
            raise IllegalAction(
                f"seat {seat} has forfeited, so its stand-in must play "
                f"{game.stand_in_action()!r}, not {reprlib.repr(move.action)}"
            )
