"""A bot on its author's machine. It gets the protocol's messages, and keeps its own clock."""

from typing import NamedTuple, Protocol

from arena.text import printable, shorten
from hegemon_kit.playthrough import move_of
from hegemon_kit.rules import Json
from hegemon_kit.values import as_json, as_text, find
from sandbox.interface import Ending, ExitReport

from . import protocol
from .faults import Fault, Forfeited, Missed, Reason, Symptom
from .player import Conditions, Player, Reply

_FREE_SECONDS_IN_TRANSIT = 5


class Answer(NamedTuple):
    text: str
    """A JSON object, or nothing if none came in time."""
    seconds: float


class Line(Protocol):
    def send(self, seat: int, message: Json) -> int: ...

    def receive(self, number: int, seconds: float) -> Answer:
        """The answer to the message that `send` gave this number."""


class RemotePlayer(Player):
    """Time that is not on its clock, such as that of a dropped connection, comes out of a grace."""

    def __init__(self, line: Line, conditions: Conditions, grace_seconds: float) -> None:
        self._line, self._clock = line, conditions.clock
        self._may_miss = conditions.rules.default_action is not None
        self._grace, self._free = grace_seconds, min(_FREE_SECONDS_IN_TRANSIT, grace_seconds)
        self._answer, self._allowed_ms, self._used_ms = "", 0.0, 0.0
        # For a client that has lost its bot, and must start it again.
        self._events: list[Json] = []
        self._views: list[Json] = []

    def greet(self, message: Json) -> None:
        self._greeting = self._question = message
        self._move, self._sent = None, self._send(message)

    def await_ready(self) -> None:
        self._exchange(protocol.READY_SECONDS * 1000)

    def decide(self, question: Json) -> Reply:
        self._move = move_of(question)
        self._question = message = protocol.as_read(question)
        self._events += message["events"]
        self._sent = self._send(message)
        try:
            answer = self._exchange(self._clock.move_ms + message["bank_ms"])
        finally:
            self._views += [message["view"]] * ("earlier" in self._greeting)
        if self._used_ms > self._allowed_ms:
            raise self._forfeit(Symptom.REPORTED, Reason.TIMEOUT)
        action, legal = answer.get("action"), message["legal"]
        if "action" not in answer or (legal is not None and (place := find(action, legal)) is None):
            raise self._forfeit(Symptom.ILLEGAL_ACTION)
        action = action if legal is None else as_json(legal[place])
        return Reply(action, self._used_ms, answer.get("game_error"))

    def refuse(self, reason: str) -> None:
        raise self._forfeit(Symptom.ILLEGAL_ACTION, reason)

    def dismiss(self, reason: str) -> Fault:
        self._may_miss = False
        return self._forfeit(Symptom.ILLEGAL_ACTION, reason).fault

    def say_farewell(self, message: Json) -> None:
        self._send(message)

    def _send(self, message: Json) -> int:
        return self._line.send(self._greeting["seat"], message)

    def _exchange(self, allowed_ms: float) -> Json:
        """The answer to the question that was sent last."""
        self._allowed_ms, most = allowed_ms, allowed_ms / 1000 + self._free + self._grace
        taken = 0.0

        def receive(number: int) -> Json:
            nonlocal taken
            self._answer, seconds = self._line.receive(number, most - taken)
            taken += seconds
            if not self._answer:
                raise self._forfeit(Symptom.AWAY)
            return protocol.parse_object(self._answer.encode()) or {}

        while (answer := receive(self._sent)).get("restart") is True:
            if self._move is None:
                self._sent = self._send(self._greeting)
            elif "fault" in (answer := receive(self._send(self._greeting_again()))):
                break
            else:
                self._sent = self._send(self._question | {"events": self._events})

        # Without its own figure, its clock runs first and then the grace.
        ms = answer.get("ms")
        told_ms = ms if isinstance(ms, int | float) and ms >= 0 else allowed_ms
        self._used_ms = min(1000 * taken, told_ms)
        self._grace -= min(self._grace, max(0, taken - self._used_ms / 1000 - self._free))
        if "fault" in answer:
            is_known = answer["fault"] in list(Reason)
            raise self._forfeit(Symptom.REPORTED, answer["fault"] if is_known else Reason.CRASH)
        return answer

    def _greeting_again(self) -> Json:
        if earlier := self._views:
            return self._greeting | {"earlier": self._greeting["earlier"] + earlier}
        return self._greeting

    def _forfeit(self, symptom: Symptom, refusal: str = "") -> Forfeited:
        fault = Fault(
            symptom=symptom,
            move=self._move,
            sent=protocol.encode(self._question).decode().rstrip(),
            reply=self._answer,
            legal=tuple(map(as_text, self._question.get("legal") or ())),
            allowed_ms=self._allowed_ms,
            exit=ExitReport(Ending.STOPPED),
            refusal=refusal,
        )
        is_miss = symptom is not Symptom.AWAY and fault.reason in (Reason.TIMEOUT, Reason.ILLEGAL)
        if self._may_miss and self._move is not None and is_miss:
            return Missed(fault, min(self._used_ms, self._allowed_ms))
        detail = printable(shorten(refusal, 500)) if symptom is Symptom.ILLEGAL_ACTION else ""
        self._send({"type": "out", "reason": fault.reason.value, "detail": detail})
        return Forfeited(fault)
