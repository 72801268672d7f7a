"""Drives a playthrough with its players, to its end or until it must wait for someone else."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from arena import cores
from arena.deals import Deal
from arena.models.accounts import Account, Unavailable, Usage
from arena.players.bot import Contestant
from arena.players.faults import Fault, Forfeited, Missed
from arena.players.logs import Log
from arena.players.player import Conditions, Player, Reply
from arena.replays.format import Participant
from arena.replays.recording import Recording
from arena.replays.replay import Replay
from arena.rules.claims import confirmed_error
from arena.rules.program import conversation
from arena.rules.standalone.playing import run_referee
from hegemon_kit.refereed import starts_its_bots
from hegemon_kit.rules import GameError, Json
from sandbox.interface import Sandbox, SandboxError

ATTEMPTS = 3
# Long enough for an interpreter to load, and a hundredth of the time that a bot has to be ready.
_SHARED_START_SECONDS = 0.1


@dataclass(frozen=True)
class Fixture:
    """A game that is yet to be played."""

    seats: Sequence[Contestant]
    deal: Deal
    conditions: Conditions = field(default_factory=Conditions)
    go_on: Callable[[Recording], None] | None = None
    """It is given each new attempt at the game, and may make the moves of an earlier one."""


@dataclass(frozen=True)
class GameRecord:
    """The replay is public. Each log and fault is its own seat's secret."""

    replay: Replay
    logs: Sequence[Log]
    faults: dict[int, Fault]
    seconds: float
    used_chance: bool = True
    """If not, the deal made no difference to this game."""
    error_in_copies: str = ""
    """A fault in the game's own code, which a bot met while it looked ahead."""
    first_misses: dict[int, Fault] = field(default_factory=dict)
    """By seat, the first time that the default action was played for it."""
    usage: dict[int, Usage] = field(default_factory=dict)
    """Of each seat that has a model."""

    @property
    def ranks(self) -> list[int]:
        return list(self.replay.result["ranks"])


def play_game(sandbox: Sandbox, fixture: Fixture) -> GameRecord:
    """Play it, again if the platform fails; after the last attempt, raise that SandboxError.

    Raises GameError if the game's own code fails.
    """
    cores.share()
    account = Account()  # so that no attempt pays again for a model's reply
    fixture = replace(fixture, seats=[bot.paid_by(account) for bot in fixture.seats])
    attempts = ATTEMPTS
    while True:
        try:
            return _play(sandbox, fixture)
        except GameError as error:
            error.add_note(
                f"The bots, from seat 0: {', '.join(bot.name for bot in fixture.seats)}."
            )
            raise
        except SandboxError as error:
            attempts -= 1
            if not attempts or isinstance(error, Unavailable):  # which has been tried again already
                raise


def _play(sandbox: Sandbox, fixture: Fixture) -> GameRecord:
    bots, conditions = fixture.seats, fixture.conditions
    players = [Participant(bot.name, packages=list(bot.program.packages) or None) for bot in bots]
    if starts_its_bots(conditions.rules):
        return _leave_to_referee(sandbox, fixture, players)
    seats = {seat: partial(bot.sit_down, sandbox, conditions) for seat, bot in enumerate(bots)}
    on_move = {seat: bot.on_move for seat, bot in enumerate(bots) if bot.on_move}
    with conversation(sandbox, conditions.game) as program:
        recording = Recording.new(players, conditions, fixture.deal, program)
        if fixture.go_on:
            fixture.go_on(recording)
        with closing(Referee(seats, on_move)) as referee:
            referee.advance(recording)
            while recording.game.result is None:
                referee.advance(recording)
            referee.say_farewell(recording)
        return referee.record(recording)


def _leave_to_referee(sandbox: Sandbox, fixture: Fixture, players: list[Participant]) -> GameRecord:
    conditions, deal, started = fixture.conditions, fixture.deal, time.monotonic()
    outcome = run_referee(sandbox, fixture.seats, conditions, deal)
    recording = Recording.new(players, conditions, deal, referee=outcome.as_transcript())
    recording.put_out({seat: fault.reason.value for seat, fault in outcome.faults.items()})
    seconds, used_chance = time.monotonic() - started, recording.game.has_used_chance()
    return GameRecord(recording.replay, outcome.logs, outcome.faults, seconds, used_chance)


class Referee:
    """It keeps the players, and no game: each call may bring the same game, loaded afresh.

    So players can join at any move. Their first question then tells all that they have missed.
    """

    def __init__(
        self,
        seats: Mapping[int, Callable[[], Player]],
        on_move: Mapping[int, Callable[[float], None]] | None = None,
    ) -> None:
        """The caller itself answers for any other seat."""
        self._seats, self._on_move = seats, on_move or {}
        self._players: dict[int, Player] = {}
        self._faults: dict[int, Fault] = {}
        self._first_misses: dict[int, Fault] = {}
        self._claims: dict[int, object] = {}
        self._told = Counter[int]()
        self._seconds_used = dict.fromkeys(seats, 0.0)
        self._started = time.monotonic()
        self._threads = cores.Crew()

    def advance(self, recording: Recording) -> None:
        """Seat the players if need be. Play while the same seats are to move, if all are ours."""
        recording.told = self._told
        if not self._players and (
            recording.game.result is None or recording.game.forfeits_by_referee
        ):
            self._greet(recording)
        self._note_referees_forfeits(recording)
        if not (movers := recording.waiting()) or not self._players.keys() >= set(movers):
            return
        cores.share()
        if len(movers) == 1:
            self._players[movers[0]].resume()  # It wakes while its question is being made.
        self._play_round(recording, movers)
        while recording.waiting() == movers:
            cores.share(self._players[movers[0]].pause)
            self._play_round(recording, movers)
        for seat in movers:
            self._players[seat].pause()
        self._note_referees_forfeits(recording)

    def say_farewell(self, recording: Recording) -> None:
        recording.told = self._told
        for seat, player in self._players.items():
            if seat not in self._faults:
                player.say_farewell(recording.farewell(seat))

    def close(self) -> None:
        with ExitStack() as closing:
            for player in self._players.values():
                closing.callback(player.close)
            self._threads.close()  # first, as one may be using a player

    def record(self, recording: Recording) -> GameRecord:
        """Of a game that is over, once the players are closed."""
        game, seconds = recording.game, time.monotonic() - self._started
        logs = [self._players[s].log() if s in self._players else [] for s in range(game.players)]
        errors = (
            confirmed_error(type(game), recording.greeting(seat), claim, recording.game_code)
            for seat, claim in self._claims.items()
        )
        replay, used_chance = recording.replay, game.has_used_chance()
        error, misses = next(filter(None, errors), ""), self._first_misses
        usage = {seat: own for seat, player in self._players.items() if (own := player.usage())}
        return GameRecord(replay, logs, self._faults, seconds, used_chance, error, misses, usage)

    def _greet(self, recording: Recording) -> None:
        """The bots start together, off the clock. Those that need longer then go on one by one."""
        for seat, sit_down in self._seats.items():
            if seat not in recording.game.forfeited or seat in recording.game.forfeits_by_referee:
                self._players[seat] = sit_down()
        for seat, player in self._players.items():
            player.greet(recording.greeting(seat))
        deadline = time.monotonic() + _SHARED_START_SECONDS
        for player in self._players.values():
            player.warm_up(deadline)
        faults = {}
        for seat, player in self._players.items():
            try:
                player.await_ready()
            except Forfeited as forfeit:
                faults[seat] = forfeit.fault
            player.pause()
        self._put_out(recording, faults)

    def _play_round(self, recording: Recording, movers: Sequence[int]) -> None:
        with recording.game_code:
            questions = {
                seat: recording.question(seat)
                if self._players[seat].is_person
                else recording.question_to_pass_on(seat)
                for seat in movers
            }
        faults = {}
        try:
            replies = self._ask_all(questions)
            is_made = recording.answer_together(_answers_in(replies))
            for seat, reply in replies.items():
                if fault := self._take(recording, seat, questions[seat], reply, is_made):
                    faults[seat] = fault
            self._put_out(recording, faults)
        except GameError as error:
            error.after_seats = tuple(movers)
            raise

    def _ask_all(self, questions: dict[int, Json]) -> dict[int, Reply | Forfeited]:
        if len(questions) < 2:
            return {seat: self._ask(seat, question) for seat, question in questions.items()}

        def ask_and_stop(seat: int) -> Reply | Forfeited:
            reply = self._ask(seat, questions[seat])
            self._players[seat].pause()
            return reply

        bots = [seat for seat in questions if not self._players[seat].is_person]
        replies = dict(zip(bots, self._threads.map(ask_and_stop, bots), strict=True))
        return {seat: replies.get(seat) or ask_and_stop(seat) for seat in questions}

    def _ask(self, seat: int, question: Json) -> Reply | Forfeited:
        try:
            return self._players[seat].decide(question)
        except Forfeited as forfeit:
            return forfeit

    def _take(
        self,
        recording: Recording,
        seat: int,
        question: Json,
        reply: Reply | Forfeited,
        is_made: bool,
    ) -> Fault | None:
        while isinstance(reply, Reply):
            refusal = None if is_made else recording.answer(seat, reply.action, _rounded(reply.ms))
            if refusal is None:
                if reply.game_error is not None:
                    self._claims.setdefault(seat, reply.game_error)
                break
            try:
                self._players[seat].refuse(refusal)
                reply = self._ask(seat, {**question, "events": []})
            except Forfeited as forfeit:
                reply = forfeit
        if isinstance(reply, Missed):
            self._first_misses.setdefault(seat, reply.fault)
            recording.play_default(seat, reply.fault.reason.value, round(reply.ms, 2))
        elif isinstance(reply, Forfeited):
            return reply.fault
        self._seconds_used[seat] += (reply.ms or 0) / 1000
        cores.note_thinking(self._seconds_used[seat])
        if seat in self._on_move:
            self._on_move[seat](self._seconds_used[seat])
        return None

    def _note_referees_forfeits(self, recording: Recording) -> None:
        for seat, reason in recording.game.forfeits_by_referee.items():
            is_new = seat in self._players and seat not in self._faults
            if is_new and (fault := self._players[seat].dismiss(reason)):
                self._faults[seat] = fault

    def _put_out(self, recording: Recording, faults: dict[int, Fault]) -> None:
        if faults:
            self._faults |= faults
            recording.put_out({seat: fault.reason.value for seat, fault in faults.items()})


def _answers_in(replies: Mapping[int, Reply | Forfeited]) -> dict[int, tuple[Any, float | None]]:
    given = ((seat, reply) for seat, reply in replies.items() if isinstance(reply, Reply))
    return {seat: (reply.action, _rounded(reply.ms)) for seat, reply in given}


def _rounded(ms: float | None) -> float | None:
    return ms and round(100 * ms) / 100
