"""Sends a bot the messages that one seat of a recorded game got."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple

from arena.deals import Deal
from arena.players import protocol
from arena.players.bot import Forfeited, Seat
from arena.players.logs import Log
from arena.players.protocol import Clock, Messages
from arena.referee import Conditions, Contestant, Fixture, GameRecord
from arena.replays.replay import Move, Replay
from arena.reports import Report
from arena.reports.diagnosis import explain
from hegemon_kit.game import Json
from hegemon_kit.values import is_same
from sandbox import Sandbox

_LONGEST_CLOCK_MS = 2**53


class Answer(NamedTuple):
    move: int
    action: Any
    ms: float
    recorded: Any
    """None where the replay has no move, as when the seat forfeited instead of answering."""

    @property
    def differs(self) -> bool:
        return self.recorded is not None and not is_same(self.recorded, self.action)


def transcript(replay: Replay, seat: int) -> Iterator[Json]:
    """The seat's messages, from a replay that verifies. One that forfeited gets no `end`."""
    game = replay.start()
    messages, clock = Messages(game, seat), _clock(replay) or Clock()
    yield messages.start(replay.players[seat].bot_seed or 0, clock)

    bank_ms: float = clock.bank_ms
    number = 0
    while game.result is None:
        movers = game.to_move()
        leavers = [out.seat for out in replay.forfeits if out.move == number]
        # Seats that never got ready leave first and together, and were asked nothing.
        asked = [out for out in leavers[-len(movers) :] if out in movers]
        if unready := [out for out in leavers if out not in asked]:
            game.forfeit(*unready)
        if game.result is None and seat in movers and seat not in game.forfeited:
            own = number + movers.index(seat)
            move = _recorded(replay, seat, own)
            bank_ms = bank_ms if move is None or move.bank_ms is None else move.bank_ms
            yield messages.decide(own, bank_ms)
            bank_ms = bank_ms if move is None else _bank_after(move, bank_ms, clock)
        if seat in leavers:
            return
        if asked and game.result is None:
            game.forfeit(*asked)
        for move in replay.moves[number : number + len(movers)]:
            game.apply(move.action)
        number += len(movers)
    yield messages.end()


def _recorded(replay: Replay, seat: int, number: int) -> Move | None:
    has_left = any(out.seat == seat and out.move <= number for out in replay.forfeits)
    return None if has_left or number >= len(replay.moves) else replay.moves[number]


def guesses(replay: Replay, seat: int) -> list[str]:
    """What `transcript` has to make up, because the replay does not record it."""
    missing = []
    if replay.players[seat].bot_seed is None:
        missing.append("The replay has no bot_seed, so 0 is sent: random choices may differ.")
    if _clock(replay) is None:
        missing.append("The replay has no clock, so the default one is sent.")
    return missing


def _clock(replay: Replay) -> Clock | None:
    move_ms, bank_ms = ((replay.clock or {}).get(key, -1) for key in ("move_ms", "bank_ms"))
    is_sound = all(type(ms) is int and 0 <= ms < _LONGEST_CLOCK_MS for ms in (move_ms, bank_ms))
    return Clock(move_ms, bank_ms) if is_sound else None


def _bank_after(move: Move, bank_ms: float, clock: Clock) -> int:
    """A replay has no record of the decision that a seat forfeited. This is right within 1 ms."""
    overtime = max(0, (move.ms or 0) - clock.move_ms)
    return int(bank_ms - overtime) if overtime < bank_ms else 0


class Rerun:
    """What a bot answers to a seat's messages. It holds what was seen even if interrupted.

    The messages stay those of the recorded game, whatever the bot answers.
    """

    def __init__(self, replay: Replay, seat: int, bot: Contestant) -> None:
        self._replay, self._seat, self._bot = replay, seat, bot
        self.answers: list[Answer] = []
        self.log: Log = []
        self.failure: Report | None = None
        self.move: int | None = None
        """The latest decision that the bot was sent."""

    def run(self, sandbox: Sandbox, messages: Sequence[Json], patience_ms: int) -> None:
        conditions = Conditions(self._replay.source or self._replay.game, Clock(patience_ms, 0))
        with closing(self._bot.sit_down(sandbox, conditions)) as seat:
            try:
                for message in messages:
                    self.move = protocol.move_of(message) if "id" in message else self.move
                    self._send(seat, message)
            except Forfeited as forfeit:
                self.failure = self._explain(forfeit, seat, conditions)
            finally:
                self.log = seat.log.passages()

    def _send(self, seat: Seat, message: Json) -> None:
        if message["type"] == "start":
            seat.greet(message)
            seat.await_ready()
        elif message["type"] == "decide":
            move = protocol.move_of(message)
            action, ms = seat.decide(message)
            recorded = _recorded(self._replay, self._seat, move)
            self.answers.append(Answer(move, action, ms, recorded and recorded.action))
        else:
            seat.say_farewell(message)
            seat.await_exit(time.monotonic() + protocol.FAREWELL_SECONDS)

    def _explain(self, forfeit: Forfeited, seat: Seat, conditions: Conditions) -> Report:
        players = len(self._replay.players)
        fixture = Fixture([self._bot] * players, Deal.fresh(), conditions)
        logs = [seat.log.passages()] * players
        record = GameRecord(self._replay, logs, {self._seat: forfeit.fault}, seconds=0)
        report = explain(fixture, record, self._seat)
        return replace(report, cure=report.cure.partition(" `hegemon rerun`")[0])
