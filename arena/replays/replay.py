"""Replay format 1: reading it, writing it, and playing it again by the rules."""

import re
import reprlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypeVar

from engine import openspiel
from hegemon_kit.game import (
    Caveat,
    Game,
    GameError,
    IllegalAction,
    InvalidSetup,
    Json,
    explain_error,
)
from hegemon_kit.games import GAMES, find_game, is_name
from hegemon_kit.values import is_same

FORMAT = "hegemon-replay"
VERSION = 1
FORFEIT_REASONS = ("timeout", "crash", "memory", "illegal", "protocol", "resigned")


class InvalidReplay(ValueError):
    """This is not a replay, or not one of a game that the rules allow."""


class Player(NamedTuple):
    name: str
    bot_seed: int | None = None
    packages: list[str] | None = None
    """NAME==VERSION of the Python packages that the bot ran with."""


class Move(NamedTuple):
    seat: int
    action: Any
    ms: float | None = None
    bank_ms: float | None = None


class Forfeit(NamedTuple):
    seat: int
    move: int
    """How many moves were made before it."""
    reason: str


@dataclass(frozen=True)
class Replay:
    game: str
    players: list[Player]
    setup: Json
    moves: list[Move]
    forfeits: list[Forfeit]
    result: Json
    clock: Json | None = None
    source: str | None = field(default=None, compare=False)
    """Where to find the rules, as `find_game` takes it. No file can set this: it names code."""
    record: Json | None = None
    """See `Game.replay_record`."""

    def to_json(self) -> Json:
        return {
            "format": FORMAT,
            "version": VERSION,
            "game": self.game,
            "players": _objects(self.players),
            **({} if self.clock is None else {"clock": self.clock}),
            "setup": self.setup,
            "moves": _objects(self.moves),
            "forfeits": _objects(self.forfeits),
            "result": self.result,
            **({} if self.record is None else {"record": self.record}),
        }

    @classmethod
    def from_json(cls, data: object) -> Self:
        """Check the shape only; `verify` checks the play. Unknown keys are ignored."""
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise InvalidReplay(f'this is not a replay: it does not say "format": "{FORMAT}"')
        fields = _Fields(data, "")
        if (version := fields.get("version", int)) != VERSION:
            raise InvalidReplay(
                f"this is replay format {version}, and this Hegemon reads format {VERSION}; "
                "a later release may read it"
            )
        return cls(
            game=fields.get("game", str),
            players=[
                Player(
                    player.get("name", str),
                    player.optional("bot_seed", int),
                    packages=player.packages("packages"),
                )
                for player in fields.objects("players")
            ],
            setup=fields.get("setup", dict),
            moves=[
                Move(
                    move.get("seat", int),
                    move.value("action"),
                    move.milliseconds("ms"),
                    move.milliseconds("bank_ms"),
                )
                for move in fields.objects("moves")
            ],
            forfeits=[
                Forfeit(out.get("seat", int), out.get("move", int), out.get("reason", str))
                for out in fields.objects("forfeits", required=False)
            ],
            result=fields.get("result", dict),
            clock=fields.optional("clock", dict),
            record=fields.optional("record", dict),
        )

    def positions(self) -> Iterator[Game]:
        """The game before each move, then at its end. Raises InvalidReplay at the first fault.

        It is one object each time, changed in place: copy it to keep a position.
        """
        return self._positions(None)

    def _positions(self, rules: type[Game] | None) -> Iterator[Game]:
        game = self._start(rules or self.rules)
        forfeits = self._forfeits_by_move()
        for number, move in enumerate([*self.moves, None]):
            try:
                if number in forfeits:
                    game.forfeit(*forfeits[number])
                if move is not None:
                    _check_turn(game, move)
                    yield game
                    game.apply(move.action)
            except IllegalAction as error:
                raise InvalidReplay(f"move {number}: {error}") from None
            except Exception as error:
                raise _game_failed(error, f"move {number}") from error
        self._check_result(game)
        yield game

    def verify(self) -> None:
        """Raise InvalidReplay unless every move is legal and the result follows from them."""
        for _ in self.positions():
            pass

    def caveat(self) -> Caveat | None:
        """Verifies it, and says what the rules at hand left open."""
        *_, end = self.positions()
        return end.check_record()

    def fault_under(self, rules: type[Game]) -> str | None:
        try:
            for _ in self._positions(rules):
                pass
        except InvalidReplay as error:
            return str(error)
        return None

    @property
    def rules(self) -> type[Game]:
        if self.game.startswith(openspiel.PREFIX) and self.source in (None, self.game):
            from engine.openspiel.recorded import rules_for

            try:
                return rules_for(self)
            except GameError as error:
                raise InvalidReplay(str(error)) from None
        if self.source is None and not is_name(self.game):
            raise InvalidReplay(
                f"the game {reprlib.repr(self.game)} is not one of: {', '.join(GAMES)}; "
                "name its folder with --game"
            )
        rules = find_game(self.source or self.game)
        if rules.name != self.game:
            raise InvalidReplay(f"this is a game of {reprlib.repr(self.game)}, not {rules.name}")
        return rules

    def start(self) -> Game:
        """The game before its first move."""
        return self._start(self.rules)

    def _start(self, rules: type[Game]) -> Game:
        try:
            return rules.from_replay(self)
        except InvalidSetup as error:
            raise InvalidReplay(f"set-up: {error}") from None
        except Exception as error:
            raise _game_failed(error, "set-up") from error

    def _forfeits_by_move(self) -> dict[int, list[int]]:
        seats: dict[int, list[int]] = {}
        for seat, move, reason in self.forfeits:
            if not 0 <= move <= len(self.moves):
                raise InvalidReplay(f"seat {seat} forfeits at move {move}, which is never reached")
            if reason not in FORFEIT_REASONS:
                raise InvalidReplay(
                    f"move {move}: the forfeit's reason {reprlib.repr(reason)} is not one of: "
                    + ", ".join(FORFEIT_REASONS)
                )
            seats.setdefault(move, []).append(seat)
        return seats

    def _check_result(self, game: Game) -> None:
        if game.result is None:
            raise InvalidReplay(f"result: the game is not over after its {len(self.moves)} moves")
        for key, right in game.result.to_json().items():
            if self.result.get(key) != right:
                written = reprlib.repr(self.result.get(key))
                raise InvalidReplay(f'result: "{key}" is {written}, but the moves give {right!r}')
        try:
            game.check_record()
        except IllegalAction as error:
            raise InvalidReplay(f"record: {error}") from None


def _check_turn(game: Game, move: Move) -> None:
    if game.result is not None:
        raise IllegalAction("the game is already over")
    if move.seat != game.seat:
        raise IllegalAction(f"seat {move.seat} moves, but it is seat {game.seat}'s turn")
    try:
        game.accept(move.seat, move.action)
    except IllegalAction as error:
        played = reprlib.repr(move.action)
        raise IllegalAction(f"seat {move.seat} plays {played}, but {error}") from None
    if move.seat in game.forfeited and not is_same(move.action, game.stand_in_action()):
        raise IllegalAction(
            f"seat {move.seat} has forfeited, so its stand-in must play "
            f"{game.stand_in_action()!r}, not {reprlib.repr(move.action)}"
        )


def _game_failed(error: Exception, when: str) -> InvalidReplay:
    return InvalidReplay(str(explain_error(error, f"{when}: the game's own code failed")))


def _objects(rows: list[Player] | list[Move] | list[Forfeit]) -> list[Json]:
    return [
        {
            key: value
            for key, value in zip(row._fields, row, strict=True)
            if value is not None or key == "action"
        }
        for row in rows
    ]


T = TypeVar("T")
_LARGEST = sys.float_info.max  # whole numbers have no such bound of their own
_PIN = re.compile(
    r"[a-z0-9]+(-[a-z0-9]+)*==(\d+!)?\d+(\.\d+)*(\.?(a|b|rc|post|dev)\d+)*(\+[a-z0-9.]+)?"
)
_KINDS: dict[type, str] = {int: "a whole number", str: "text", list: "a list", dict: "an object"}


class _Fields:
    """Typed access to a JSON object, with errors that say where in the replay it stands."""

    def __init__(self, data: Json, path: str) -> None:
        self._data = data
        self._path = path

    def get(self, key: str, kind: type[T]) -> T:
        value = self._data.get(key)
        if type(value) is not kind:
            raise self._wrong(key, _KINDS[kind])
        return value

    def value(self, key: str) -> Any:
        if key not in self._data:
            raise self._wrong(key, "a JSON value")
        return self._data[key]

    def optional(self, key: str, kind: type[T]) -> T | None:
        return None if self._data.get(key) is None else self.get(key, kind)

    def milliseconds(self, key: str) -> float | None:
        value: float | None = self._data.get(key)
        if value is not None and not (type(value) in (int, float) and 0 <= value <= _LARGEST):
            raise self._wrong(key, "a number of milliseconds")
        return value

    def packages(self, key: str) -> list[str] | None:
        pins = self.optional(key, list)
        if not all(isinstance(pin, str) and _PIN.fullmatch(pin) for pin in pins or ()):
            raise self._wrong(key, "a list of NAME==VERSION")
        return pins

    def objects(self, key: str, *, required: bool = True) -> Iterator["_Fields"]:
        items = self.get(key, list) if required else self.optional(key, list) or []
        for index, item in enumerate(items):
            if not isinstance(item, dict):
                raise InvalidReplay(f"{self._path}{key}[{index}] must be an object")
            yield _Fields(item, f"{self._path}{key}[{index}].")

    def _wrong(self, key: str, wanted: str) -> InvalidReplay:
        found = reprlib.repr(self._data[key]) if key in self._data else "missing"
        return InvalidReplay(f"{self._path}{key} must be {wanted}, but it is {found}")
