"""Why a seat forfeited, with the evidence."""

import enum
from dataclasses import dataclass

from sandbox.interface import ExitReport


class Reason(enum.StrEnum):
    TIMEOUT = "timeout"
    CRASH = "crash"
    MEMORY = "memory"
    ILLEGAL = "illegal"
    PROTOCOL = "protocol"


class Symptom(enum.Enum):
    """What the referee saw. Several symptoms share one of the protocol's five reasons."""

    SILENT = enum.auto()
    NOT_READING = enum.auto()
    CLOSED_STDOUT = enum.auto()
    NO_NEWLINE = enum.auto()
    ENDED = enum.auto()
    OUT_OF_MEMORY = enum.auto()
    ILLEGAL_ACTION = enum.auto()
    WRONG_ID = enum.auto()
    LONG_LINE = enum.auto()
    FLOOD = enum.auto()
    REFUSED_COMMAND = enum.auto()
    WRONG_OPTION = enum.auto()
    NO_MOVE = enum.auto()
    NO_REPLY = enum.auto()
    AWAY = enum.auto()
    REPORTED = enum.auto()  # by a remote bot's client; the fault's `refusal` is the reason

    @property
    def reason(self) -> Reason:
        return _REASONS.get(self, Reason.TIMEOUT)


_REASONS = {
    Symptom.ENDED: Reason.CRASH,
    Symptom.OUT_OF_MEMORY: Reason.MEMORY,
    Symptom.ILLEGAL_ACTION: Reason.ILLEGAL,
    Symptom.NO_MOVE: Reason.ILLEGAL,
    Symptom.WRONG_ID: Reason.PROTOCOL,
    Symptom.LONG_LINE: Reason.PROTOCOL,
    Symptom.FLOOD: Reason.PROTOCOL,
    Symptom.REFUSED_COMMAND: Reason.PROTOCOL,
    Symptom.WRONG_OPTION: Reason.PROTOCOL,
}


@dataclass(frozen=True)
class Fault:
    symptom: Symptom
    move: int | None
    """None if the bot never said that it was ready."""
    sent: str
    reply: str
    """The last line that it wrote to stdout in that time, finished or not."""
    legal: tuple[str, ...]
    """As text."""
    allowed_ms: float
    exit: ExitReport
    refusal: str = ""
    """The game's own reason, where it does not list its actions. Or the command refused."""
    protocol: str = ""
    """An engine's, in whose words `sent` and `legal` are."""

    @property
    def reason(self) -> Reason:
        return Reason(self.refusal) if self.symptom is Symptom.REPORTED else self.symptom.reason


class Forfeited(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class Missed(Forfeited):
    """In a game with a default action: it loses only this move, and its process goes on."""

    def __init__(self, fault: Fault, ms: float) -> None:
        super().__init__(fault)
        self.ms = ms
