"""Plays one game between sandboxed bots."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import TypeVar

from arena.play import protocol
from arena.play.deals import Deal
from arena.play.faults import Fault
from arena.play.logs import Log
from arena.play.protocol import Clock, Messages
from arena.play.seat import Forfeited, Seat
from engine.games import DEFAULT_GAME, GAMES
from engine.replay import Forfeit, Move, Player, Replay
from sandbox.interface import Limits, Program, Sandbox, SandboxError

ATTEMPTS = 3
# Long enough for an interpreter to load, and a hundredth of the time that a bot has to be ready.
_SHARED_START_SECONDS = 0.1

T = TypeVar("T")


@dataclass(frozen=True)
class Contestant:
    name: str
    program: Program
    on_move: Callable[[float], None] | None = field(default=None, compare=False, kw_only=True)
    """Hears the seconds that it has used in this game, after each move. An error ends the game."""

    def sit_down(self, sandbox: Sandbox, conditions: "Conditions") -> Seat:
        return Seat(sandbox.start(self.program, conditions.limits), conditions.clock)


@dataclass(frozen=True)
class Conditions:
    game: str = DEFAULT_GAME
    clock: Clock = field(default_factory=Clock)
    limits: Limits = field(default_factory=Limits)


@dataclass(frozen=True)
class Fixture:
    """A game that is yet to be played."""

    seats: Sequence[Contestant]
    deal: Deal
    conditions: Conditions = field(default_factory=Conditions)


@dataclass(frozen=True)
class GameRecord:
    """The replay is public. Each log and fault is its own seat's secret."""

    replay: Replay
    logs: Sequence[Log]
    faults: dict[int, Fault]
    seconds: float

    @property
    def ranks(self) -> list[int]:
        return list(self.replay.result["ranks"])


def rotate(table: Sequence[T], rotation: int) -> list[T]:
    """The seating for a match's game number `rotation`: everyone moves one seat earlier."""
    shift = rotation % len(table)
    return [*table[shift:], *table[:shift]]


def play_game(sandbox: Sandbox, fixture: Fixture) -> GameRecord:
    """Play it, again if the platform fails; after the last attempt, raise that SandboxError."""
    for _ in range(ATTEMPTS - 1):
        try:
            return _Referee(fixture).play(sandbox)
        except SandboxError:
            continue
    return _Referee(fixture).play(sandbox)


class _Referee:
    def __init__(self, fixture: Fixture) -> None:
        players, rules = len(fixture.seats), GAMES[fixture.conditions.game]
        self._fixture = fixture
        self._setup = fixture.deal.setup(rules, players)
        self._game = rules(players, self._setup)
        self._messages = [Messages(self._game, seat) for seat in range(players)]
        self._seats: list[Seat] = []
        self._moves: list[Move] = []
        self._faults: dict[int, Fault] = {}
        self._seconds_used = [0.0] * players

    def play(self, sandbox: Sandbox) -> GameRecord:
        started = time.monotonic()
        with ExitStack() as cleanup:
            for contestant in self._fixture.seats:
                self._seats.append(contestant.sit_down(sandbox, self._fixture.conditions))
                cleanup.callback(self._seats[-1].close)
            self._greet()
            while self._game.result is None:
                self._take_turn(self._game.seat)
            self._say_farewell()
        logs = [seat.log.passages() for seat in self._seats]
        return GameRecord(self._replay(), logs, self._faults, time.monotonic() - started)

    def _greet(self) -> None:
        """The bots start together, off the clock. Those that need longer then go on one by one."""
        deal, clock = self._fixture.deal, self._fixture.conditions.clock
        for number, seat in enumerate(self._seats):
            seat.greet(self._messages[number].start(deal.bot_seed(number), clock))
        deadline = time.monotonic() + _SHARED_START_SECONDS
        for seat in self._seats:
            seat.warm_up(deadline)
        for number, seat in enumerate(self._seats):
            try:
                seat.await_ready()
            except Forfeited as forfeit:
                self._faults[number] = forfeit.fault
            seat.pause()
        self._game.forfeit(*self._faults)

    def _take_turn(self, number: int) -> None:
        """A bot runs through its own run of decisions, and is stopped before anyone else's."""
        game = self._game
        while game.result is None and game.seat == number:
            if number in game.forfeited:
                self._make(Move(number, game.stand_in_action(), ms=0))
            else:
                self._ask(number)
        self._seats[number].pause()

    def _ask(self, number: int) -> None:
        seat = self._seats[number]
        bank_ms = int(seat.bank_ms)
        try:
            action, ms = seat.decide(self._messages[number].decide(len(self._moves), bank_ms))
        except Forfeited as forfeit:
            self._faults[number] = forfeit.fault
            self._game.forfeit(number)
        else:
            self._make(Move(number, action, round(ms, 2), bank_ms))
            self._seconds_used[number] += ms / 1000
            if on_move := self._fixture.seats[number].on_move:
                on_move(self._seconds_used[number])

    def _make(self, move: Move) -> None:
        self._game.apply(move.action)
        self._moves.append(move)

    def _say_farewell(self) -> None:
        remaining = [number for number in range(len(self._seats)) if number not in self._faults]
        for number in remaining:
            self._seats[number].say_farewell(self._messages[number].end())
        deadline = time.monotonic() + protocol.FAREWELL_SECONDS
        for number in remaining:
            self._seats[number].await_exit(deadline)

    def _replay(self) -> Replay:
        assert self._game.result is not None
        fixture = self._fixture
        return Replay(
            game=self._game.name,
            players=[
                Player(contestant.name, fixture.deal.bot_seed(number))
                for number, contestant in enumerate(fixture.seats)
            ],
            setup=self._setup,
            moves=self._moves,
            forfeits=[
                Forfeit(number, fault.move or 0, fault.reason.value)
                for number, fault in self._faults.items()
            ],
            result=self._game.result.to_json(),
            clock=fixture.conditions.clock.to_json(),
        )
