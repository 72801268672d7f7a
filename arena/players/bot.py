"""One bot's side of one game: its process, its clock and its log."""

import contextlib
from typing import Any

from arena.players import protocol
from arena.players.faults import Fault, Symptom
from arena.players.logs import LogRecorder
from arena.players.pipes import BotPipes, NoAnswer
from arena.players.protocol import Clock
from arena.players.stopwatch import Stopwatch
from hegemon_kit.game import Json
from hegemon_kit.values import as_json, as_text, find
from sandbox.interface import Ending, Process, SandboxError


class Forfeited(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class Seat:
    """`await_ready` and `decide` raise Forfeited, and the process is then gone."""

    is_person = False
    _parse = staticmethod(protocol.parse_reply)

    def __init__(self, process: Process, clock: Clock) -> None:
        self.log = LogRecorder()
        self.bank_ms = float(clock.bank_ms)
        self._clock = clock
        self._process = process
        self._pipes = BotPipes(process, self.log, self._parse)
        self._paused = False
        self._finished = False
        self._allowed_ms = 0.0
        self._question: Json = {}

    def greet(self, message: Json) -> None:
        self._question = message
        self._pipes.send(protocol.encode(message))

    def warm_up(self, deadline: float) -> None:
        """Let it run off the clock, and stop it at its first output or at the deadline."""
        self._pipes.await_output(deadline)
        self.pause()

    def await_ready(self) -> None:
        self._await_reply("ready", self._start_clock(protocol.READY_SECONDS * 1000))

    def decide(self, message: Json) -> tuple[Any, float]:
        """The bot's action, which is legal if the message lists them, and its milliseconds."""
        self.log.moment = protocol.move_of(message)
        self._question, line = message, protocol.encode(message)
        stopwatch = self._start_clock(self._clock.move_ms + self.bank_ms)
        self._pipes.send(line)
        reply, ms = self._await_reply("action", stopwatch)
        self._charge(ms)
        if type(reply.get("id")) not in (int, float) or reply["id"] != message["id"]:
            raise self._forfeit(Symptom.WRONG_ID)
        if message["legal"] is None:
            return reply["action"], ms
        if (place := find(reply["action"], message["legal"])) is None:
            raise self._forfeit(Symptom.ILLEGAL_ACTION)
        return as_json(message["legal"][place]), ms

    def refuse(self, reason: str) -> None:
        """The game did not accept its last action. A bot forfeits, and a person tries again."""
        raise self._forfeit(Symptom.ILLEGAL_ACTION, reason)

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

    def await_exit(self, deadline: float) -> None:
        self._pipes.log_until_exit(deadline)

    def close(self) -> None:
        # By now the game is decided or already lost to another error, so this one changes nothing.
        with contextlib.suppress(SandboxError):
            self._process.finish()

    def _hang_up(self, farewell: bytes) -> None:
        self.log.moment = "end"
        self._pipes.send(farewell)
        self._pipes.hang_up()
        self.resume()

    def _charge(self, ms: float) -> None:
        self.bank_ms = max(0.0, self.bank_ms - max(0.0, ms - self._clock.move_ms))

    def _start_clock(self, allowed_ms: float) -> Stopwatch:
        self._allowed_ms = allowed_ms
        self.resume()
        return Stopwatch(self._process, self._clock.move_ms / 1000, allowed_ms / 1000)

    def _await_reply(self, awaited: str, stopwatch: Stopwatch) -> tuple[Json, float]:
        try:
            reply = self._pipes.await_reply(awaited, stopwatch.patience)
        except NoAnswer as failure:
            raise self._forfeit(failure.symptom) from None
        return reply, stopwatch.stop() * 1000

    def _forfeit(self, symptom: Symptom, refusal: str = "") -> Forfeited:
        message = self._question
        reply = self._pipes.last_line.decode(errors="replace").rstrip("\r")
        self._pipes.log_until_exit(deadline=0)
        self._finished = True
        report = self._process.finish()
        return Forfeited(
            Fault(
                symptom=Symptom.OUT_OF_MEMORY if report.ending is Ending.OUT_OF_MEMORY else symptom,
                move=protocol.move_of(message),
                sent=protocol.encode(message).decode().rstrip(),
                reply=reply,
                legal=tuple(map(as_text, message.get("legal") or ())),
                allowed_ms=self._allowed_ms,
                exit=report,
                refusal=refusal,
            )
        )
