"""Plays one game between sandboxed bots."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from arena.deals import Deal
from arena.players import protocol
from arena.players.bot import Forfeited, Seat
from arena.players.faults import Fault
from arena.players.logs import Log
from arena.players.protocol import Clock, Messages
from arena.replays.files import ActionBudget
from arena.replays.replay import Forfeit, Move, Player, Replay
from arena.rules.watchdog import GameCode, watching
from hegemon_kit.game import Game, IllegalAction, Json
from hegemon_kit.games import DEFAULT_GAME, find_game
from sandbox.interface import Limits, Program, Sandbox, SandboxError

ATTEMPTS = 3
# Long enough for an interpreter to load, and a hundredth of the time that a bot has to be ready.
_SHARED_START_SECONDS = 0.1


@dataclass(frozen=True)
class Contestant:
    name: str
    program: Program
    on_move: Callable[[float], None] | None = field(default=None, compare=False, kw_only=True)
    """Called after each move with the seconds used in this game. An error ends the game."""
    notes: tuple[str, ...] = field(default=(), compare=False, kw_only=True)
    """For its author: which of its requirements were not met, and why."""

    def sit_down(self, sandbox: Sandbox, conditions: "Conditions") -> Seat:
        return Seat(sandbox.start(self.program, conditions.limits), conditions.clock)


@dataclass(frozen=True)
class Conditions:
    game: str = DEFAULT_GAME
    """A bundled game's name, or a game's folder."""
    clock: Clock = field(default_factory=Clock)
    limits: Limits = field(default_factory=Limits)
    options: Json = field(default_factory=dict, hash=False)

    @property
    def rules(self) -> type[Game]:
        return find_game(self.game)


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
    used_chance: bool = True
    """If not, the deal made no difference to this game."""

    @property
    def ranks(self) -> list[int]:
        return list(self.replay.result["ranks"])


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def play_game(sandbox: Sandbox, fixture: Fixture) -> GameRecord:
    """Play it, again if the platform fails; after the last attempt, raise that SandboxError.

    Raises GameError if the game's own code fails.
    """
    with watching(fixture.conditions.rules.name) as game_code:
        for _ in range(ATTEMPTS - 1):
            try:
                return _Referee(fixture, game_code).play(sandbox)
            except SandboxError:
                continue
        return _Referee(fixture, game_code).play(sandbox)


_Answer = tuple[Any, float] | Fault


class _Referee:
    def __init__(self, fixture: Fixture, game_code: GameCode) -> None:
        players, rules = len(fixture.seats), fixture.conditions.rules
        self._fixture, self._game_code = fixture, game_code
        with game_code:
            self._setup = fixture.deal.setup(rules, players, fixture.conditions.options)
            self._game = rules(players, self._setup)
        self._messages = [Messages(self._game, seat) for seat in range(players)]
        self._budgets = [ActionBudget(players) for _ in range(players)]
        self._seconds_used = [0.0] * players
        self._seats: list[Seat] = []
        self._moves: list[Move] = []
        self._forfeits: list[Forfeit] = []
        self._faults: dict[int, Fault] = {}

    def play(self, sandbox: Sandbox) -> GameRecord:
        started = time.monotonic()
        with ExitStack() as cleanup:
            for contestant in self._fixture.seats:
                self._seats.append(contestant.sit_down(sandbox, self._fixture.conditions))
                cleanup.callback(self._seats[-1].close)
            self._greet()
            while self._game.result is None:
                self._play_round()
            self._say_farewell()
        logs = [seat.log.passages() for seat in self._seats]
        seconds, used_chance = time.monotonic() - started, self._game.has_used_chance()
        return GameRecord(self._replay(), logs, self._faults, seconds, used_chance)

    def _greet(self) -> None:
        """The bots start together, off the clock. Those that need longer then go on one by one."""
        deal, clock = self._fixture.deal, self._fixture.conditions.clock
        for number, seat in enumerate(self._seats):
            seat.greet(self._messages[number].start(deal.bot_seed(number), clock))
        deadline = time.monotonic() + _SHARED_START_SECONDS
        for seat in self._seats:
            seat.warm_up(deadline)
        faults = {}
        for number, seat in enumerate(self._seats):
            try:
                seat.await_ready()
            except Forfeited as forfeit:
                faults[number] = forfeit.fault
            seat.pause()
        self._put_out(faults)

    def _play_round(self) -> None:
        """One move of each seat that is to move. In most games that is one seat."""
        game = self._game
        with self._game_code:
            movers = game.to_move()
            questions = {
                number: self._messages[number].decide(move, int(self._seats[number].bank_ms))
                for move, number in enumerate(movers, len(self._moves))
                if number not in game.forfeited
            }
        moves, faults = {}, {}
        for number, answer in self._ask_all(questions).items():
            answer = self._checked(number, questions[number], answer)
            if isinstance(answer, Fault):
                faults[number] = answer
            else:
                action, ms = answer
                moves[number] = Move(number, action, round(ms, 2), questions[number]["bank_ms"])
                self._seconds_used[number] += ms / 1000
                if on_move := self._fixture.seats[number].on_move:
                    on_move(self._seconds_used[number])
        # Together and first, so that no seat gains from its place in the order.
        self._put_out(faults)
        with self._game_code:
            for number in movers if game.result is None else ():
                move = moves.get(number) or Move(number, game.stand_in_action(), ms=0)
                game.apply(move.action)
                self._moves.append(move)
            # A bot runs through its own run of decisions, and is stopped before anyone else's.
            next_movers = game.to_move() if game.result is None else ()
        if next_movers != movers:
            for number in questions:
                self._seats[number].pause()
            if len(next_movers) == 1:
                self._seats[next_movers[0]].resume()  # It wakes while its question is being made.

    def _ask_all(self, questions: dict[int, Json]) -> dict[int, _Answer]:
        if len(questions) < 2:
            return {number: self._ask(number, question) for number, question in questions.items()}

        def ask_and_stop(number: int) -> _Answer:
            answer = self._ask(number, questions[number])
            self._seats[number].pause()
            return answer

        bots = [number for number in questions if not self._seats[number].is_person]
        with ThreadPoolExecutor(available_cores()) as threads:
            answers = dict(zip(bots, threads.map(ask_and_stop, bots), strict=True))
        # A person is asked in this thread, where Ctrl-C arrives.
        return {number: answers.get(number) or ask_and_stop(number) for number in questions}

    def _ask(self, number: int, question: Json) -> _Answer:
        try:
            return self._seats[number].decide(question)
        except Forfeited as forfeit:
            return forfeit.fault

    def _checked(self, number: int, question: Json, answer: _Answer) -> _Answer:
        """Where actions are not listed, the game itself judges the answer."""
        while question["legal"] is None and not isinstance(answer, Fault):
            with self._game_code:
                try:
                    self._budgets[number].spend(answer[0])
                    self._game.accept(number, answer[0])
                    break
                except IllegalAction as error:
                    reason = str(error)
            try:
                self._seats[number].refuse(reason)
            except Forfeited as forfeit:
                return forfeit.fault
            answer = self._ask(number, {**question, "events": []})
        return answer

    def _put_out(self, faults: dict[int, Fault]) -> None:
        if faults and self._game.result is None:
            self._faults |= faults
            self._forfeits += [
                Forfeit(number, len(self._moves), fault.reason.value)
                for number, fault in faults.items()
            ]
            with self._game_code:
                self._game.forfeit(*faults)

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
        with self._game_code:
            record = self._game.replay_record()
        return Replay(
            game=self._game.name,
            players=[
                Player(
                    contestant.name,
                    fixture.deal.bot_seed(number),
                    packages=list(contestant.program.packages) or None,
                )
                for number, contestant in enumerate(fixture.seats)
            ],
            setup=self._setup,
            moves=self._moves,
            forfeits=self._forfeits,
            result=self._game.result.to_json(),
            clock=fixture.conditions.clock.to_json(),
            source=fixture.conditions.game,
            record=record,
        )
