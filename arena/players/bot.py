"""One bot's side of one game: its process, its clock and its log."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

from arena.models.accounts import Account, Usage
from arena.models.line import ModelAccess, ModelLine, reply_message
from arena.models.provider import Completion
from arena.players import protocol
from arena.players.faults import Fault, Forfeited, Missed, Symptom
from arena.players.logs import Log, LogRecorder, with_calls
from arena.players.pipes import BotPipes, NoAnswer
from arena.players.player import Conditions, Player, Reply
from arena.players.protocol import Ask
from arena.players.stopwatch import Stopwatch
from hegemon_kit.playthrough import Clock, move_of
from hegemon_kit.rules import Json
from hegemon_kit.values import as_json, as_text, find
from sandbox.interface import Ending, ExitReport, Process, Program, Sandbox, SandboxError

_MISSES = {Symptom.SILENT, Symptom.NO_NEWLINE, Symptom.NOT_READING, Symptom.ILLEGAL_ACTION}


@dataclass(frozen=True)
class Contestant:
    """Someone who can be given a seat. By default, a built program that speaks our protocol."""

    name: str
    program: Program
    on_move: Callable[[float], None] | None = field(default=None, compare=False, kw_only=True)
    """Called after each move with the seconds used in this game. An error ends the game."""
    notes: tuple[str, ...] = field(default=(), compare=False, kw_only=True)
    """For its author: which of its requirements were not met, and why."""
    model: ModelAccess | None = field(default=None, compare=False, kw_only=True)
    parameters: Json = field(default_factory=dict, hash=False, kw_only=True)

    @property
    def program_with_parameters(self) -> Program:
        """In its environment, for a bot that gets no `start`."""
        values = self.parameters.items()
        environment = tuple((f"PARAMETER_{name}", as_text(value)) for name, value in values)
        return replace(self.program, environment=environment)

    def paid_by(self, account: Account) -> Self:
        """For one game, unless it has an account for that already."""
        if not self.model or self.model.account:
            return self
        return replace(self, model=replace(self.model, account=account))

    def sit_down(self, sandbox: Sandbox, conditions: Conditions) -> Player:
        return self._start(BotPlayer, sandbox, conditions)

    def _start(self, kind: type["BotPlayer"], sandbox: Sandbox, conditions: Conditions) -> Player:
        line = ModelLine(self.model) if self.model else None
        program = self.program_with_parameters if conditions.rules.speaks_text else self.program
        process = sandbox.start(program, conditions.limits)
        player = kind(process, conditions.clock, conditions.rules.default_action is not None, line)
        player.parameters = self.parameters
        return player


class BotPlayer(Player):
    """When it forfeits, its process is gone."""

    _parse = staticmethod(protocol.parse_reply)
    parameters: Json = {}

    def __init__(
        self, process: Process, clock: Clock, may_miss: bool = False, line: ModelLine | None = None
    ) -> None:
        self._log = LogRecorder()
        self._clock, self._may_miss = clock, may_miss
        self._missed: list[object] = []
        """The ids of questions whose answers may still come, and count for nothing."""
        self._process = process
        self._pipes = BotPipes(process, self._log, self._parse)
        self._line = line
        if line:
            self._pipes = BotPipes(process, self._log, self._parse_or_ask, protocol.MAX_ASK_BYTES)
        self._paused = False
        self._finished = False
        self._allowed_ms = self._used_ms = 0.0
        self._must_exit_by: float | None = None
        self._question: Json = {}

    def greet(self, message: Json) -> None:
        if self.parameters:
            message = message | {"parameters": self.parameters}
        if self._line:
            self._line.seat, message = message["seat"], message | self._line.to_json()
        self._question = message
        self._pipes.send(protocol.encode(message))

    def warm_up(self, deadline: float) -> None:
        self._pipes.await_output(deadline)  # off the clock
        self.pause()

    def await_ready(self) -> None:
        self._await_reply("ready", stopwatch := self._start_clock(protocol.READY_SECONDS * 1000))
        stopwatch.stop()

    def decide(self, message: Json) -> Reply:
        """Its action is legal if the message lists them."""
        self._log.moment = move_of(message)
        self._question = message
        line = protocol.encode(message | self._line.to_json() if self._line else message)
        stopwatch = self._start_clock(self._clock.move_ms + message["bank_ms"])
        self._pipes.send(line)
        reply = self._await_reply("action", stopwatch)
        while reply.get("id") in self._missed:
            self._missed.remove(reply["id"])
            reply = self._await_reply("action", stopwatch)
        self._note_answer()
        self._used_ms = ms = stopwatch.stop() * 1000
        if type(reply.get("id")) not in (int, float) or reply["id"] != message["id"]:
            raise self._forfeit(Symptom.WRONG_ID)
        if message["legal"] is None:
            return Reply(reply["action"], ms, reply.get("game_error"))
        if (place := find(reply["action"], message["legal"])) is None:
            raise self._forfeit(Symptom.ILLEGAL_ACTION)
        return Reply(as_json(message["legal"][place]), ms, reply.get("game_error"))

    def refuse(self, reason: str) -> None:
        raise self._forfeit(Symptom.ILLEGAL_ACTION, reason)

    def dismiss(self, reason: str) -> Fault:
        self._may_miss = False
        return self._forfeit(Symptom.ILLEGAL_ACTION, reason).fault

    def pause(self) -> None:
        if not self._paused and not self._finished:
            self._process.pause()
            self._paused = True

    def resume(self) -> None:
        if self._paused:
            self._process.resume()
            self._paused = False

    def say_farewell(self, message: Json) -> None:
        self._hang_up(protocol.encode(message))

    def log(self) -> Log:
        log = self._log.passages()
        return with_calls(log, self._line.calls) if self._line else log

    def usage(self) -> Usage | None:
        return self._line.usage if self._line else None

    def close(self) -> None:
        if self._must_exit_by and not self._finished:
            self._pipes.log_until_exit(self._must_exit_by)
        self._finished = True
        # By now the game is decided or already lost to another error, so this one changes nothing.
        with contextlib.suppress(SandboxError):
            self._process.finish()

    def _hang_up(self, farewell: bytes) -> None:
        self._log.moment = "end"
        self._must_exit_by = time.monotonic() + protocol.FAREWELL_SECONDS
        self._pipes.send(farewell)
        self._pipes.hang_up()
        self.resume()

    def _start_clock(self, allowed_ms: float) -> Stopwatch:
        self._allowed_ms = allowed_ms
        self.resume()
        return Stopwatch(self._process, self._clock.move_ms / 1000, allowed_ms / 1000)

    def _await_reply(self, awaited: str, stopwatch: Stopwatch) -> Json:
        try:
            while type(reply := self._pipes.await_reply(awaited, stopwatch.patience)) is Ask:
                if not stopwatch.patience(was_blocked=False):
                    raise NoAnswer(Symptom.SILENT)
                self._ask_model(reply["ask"], stopwatch)
        except NoAnswer as failure:
            raise self._forfeit(failure.symptom) from None
        return reply

    def _parse_or_ask(self, line: bytes, awaited: str) -> Json | None:
        return protocol.parse_ask(line) or self._parse(line, awaited)

    def _ask_model(self, asked: object, stopwatch: Stopwatch) -> None:
        """One that cannot be sent is refused on the clock, so a bot cannot repeat it for ever."""
        assert self._line
        if isinstance(messages := self._line.read(asked, self._log.moment), str):
            reply = Completion(error=messages)
        else:
            with stopwatch.suspended():
                self.pause()
                reply = self._line.ask(messages, self._log.moment)
                self.resume()
        self._pipes.send(protocol.encode(reply_message(reply, self._line.tokens_left)))

    def _note_answer(self) -> None:
        if self._line:
            self._line.answers += 1

    def _forfeit(self, symptom: Symptom, refusal: str = "") -> Forfeited:
        if self._line and symptom is Symptom.ILLEGAL_ACTION:
            self._line.illegal += 1
        message = self._question
        reply = self._pipes.last_line.decode(errors="replace").rstrip("\r")
        fault = Fault(
            symptom=symptom,
            move=move_of(message),
            sent=protocol.encode(message).decode().rstrip(),
            reply=reply,
            legal=tuple(map(as_text, message.get("legal") or ())),
            allowed_ms=self._allowed_ms,
            exit=ExitReport(Ending.STOPPED),
            refusal=refusal,
        )
        if self._may_miss and fault.move is not None and symptom in _MISSES:
            if symptom is Symptom.ILLEGAL_ACTION:
                return Missed(fault, self._used_ms)
            self._missed.append(message["id"])
            return Missed(fault, self._allowed_ms)
        self._pipes.log_until_exit(deadline=0)
        self._finished = True
        report = self._process.finish()
        symptom = Symptom.OUT_OF_MEMORY if report.ending is Ending.OUT_OF_MEMORY else symptom
        return Forfeited(replace(fault, symptom=symptom, exit=report))
