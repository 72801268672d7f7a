"""A bot that reads and writes plain text, in a game whose referee is a program."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.models.line import ModelLine
from hegemon_kit.playthrough import Clock, move_of
from hegemon_kit.rules import Json
from sandbox.interface import Process, Sandbox

from . import protocol
from .bot import BotPlayer, Contestant
from .faults import Forfeited, Symptom
from .player import Conditions, Player, Reply
from .stopwatch import Stopwatch

TEXT = "text"


def is_whole_answer(lines: Sequence[str], ask: Json) -> bool:
    if "until" in ask:
        return bool(lines) and lines[-1].strip() == ask["until"]
    return bool(len(lines) >= ask.get("lines", 1))


@dataclass(frozen=True)
class TextBot(Contestant):
    def sit_down(self, sandbox: Sandbox, conditions: Conditions) -> Player:
        return self._start(_TextPlayer, sandbox, conditions)


class _TextPlayer(BotPlayer):
    """It never says that it is ready, so its first answer has the time to start up as well."""

    def __init__(
        self, process: Process, clock: Clock, may_miss: bool, line: ModelLine | None
    ) -> None:
        super().__init__(process, clock, may_miss, line)
        self._start_up_ms = protocol.READY_SECONDS * 1000
        self._unanswered: deque[Json] = deque()
        """The asks whose answers are still to come. All but the last were missed."""
        self._lines: list[str] = []

    @staticmethod
    def _parse(line: bytes, awaited: str) -> Json:
        return {"text": line.decode(errors="replace").removeprefix("\ufeff").rstrip("\r") + "\n"}

    def greet(self, message: Json) -> None:
        """In a game that goes on, it reads its earlier turns, and its answers are dropped."""
        if self._line:
            self._line.seat = message["seat"]
        if earlier := message.get("earlier"):
            self._pipes.send("".join(ask["text"] for ask in earlier).encode())
            self._unanswered += earlier
            self._start_up_ms += len(earlier) * self._clock.move_ms + self._clock.bank_ms

    def warm_up(self, deadline: float) -> None:
        pass

    def await_ready(self) -> None:
        pass

    def decide(self, message: Json) -> Reply:
        self._log.moment, self._question, ask = move_of(message), message, message["view"]
        free, allowed = self._clock.move_ms, self._clock.move_ms + message["bank_ms"]
        stopwatch = self._start_clock(allowed + self._start_up_ms)
        self._pipes.send(ask["text"].encode())
        if ask.get("lines") == 0:
            return Reply("", 0)
        self._unanswered.append(ask)
        start_up, self._start_up_ms = self._start_up_ms, 0
        while self._unanswered:
            answer = self._read_answer(stopwatch)
        ms = stopwatch.stop() * 1000
        self._note_answer()
        self._used_ms = min(ms, free) + max(0, ms - free - start_up)
        return Reply(answer, self._used_ms)

    def say_farewell(self, message: Json) -> None:
        self._hang_up(b"")

    def _read_answer(self, stopwatch: Stopwatch) -> str:
        ask, lines, size = self._unanswered[0], self._lines, 0
        while not is_whole_answer(lines, ask):
            lines.append(self._await_reply("", stopwatch)["text"])
            if (size := size + len(lines[-1])) > protocol.MAX_LINE_BYTES:
                raise self._forfeit(Symptom.LONG_LINE)
        self._unanswered.popleft()
        self._lines = []
        return "".join(lines)

    def _forfeit(self, symptom: Symptom, refusal: str = "") -> Forfeited:
        forfeit = super()._forfeit(symptom, refusal)
        sent = self._question.get("view", {}).get("text", "").rstrip()
        forfeit.fault = replace(forfeit.fault, sent=sent, protocol=TEXT)
        return forfeit
