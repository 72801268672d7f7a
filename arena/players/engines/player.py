"""What all engines share: commands as lines of text, on a bot's clock."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import replace
from random import Random
from typing import Any, ClassVar

from arena.players import protocol
from arena.players.bot import BotPlayer
from arena.players.faults import Forfeited, Symptom
from arena.players.pipes import NoAnswer
from arena.players.player import Conditions, Reply
from arena.players.stopwatch import Stopwatch
from hegemon_kit.copies import model_for
from hegemon_kit.rules import Json
from sandbox.interface import Process


class EnginePlayer(BotPlayer):
    """It follows the game in a copy of its own, from the messages that a bot gets."""

    protocol: ClassVar[str]
    game: ClassVar[str]
    greeting: ClassVar[str]
    answer_at_start: ClassVar[str]
    answer_in_play: ClassVar[str]
    """For advice: what it should have said, and the word before a move."""

    def __init__(self, process: Process, conditions: Conditions, options: Json) -> None:
        super().__init__(process, conditions.clock)
        self._rules, self._options = conditions.rules, options
        self._sent: list[str] = []
        self.is_checked = False

    @abstractmethod
    def _set_up(self, stopwatch: Stopwatch) -> None:
        """Take the answer to the greeting, and start a game."""

    def _note_move(self, seat: int, action: int) -> None:
        """It is about to be made in `_copy`."""

    @abstractmethod
    def _think(self, bank_ms: int, stopwatch: Stopwatch) -> Any: ...

    @abstractmethod
    def _moves(self) -> Iterable[tuple[str, int]]:
        """The legal actions, each after its name in this protocol."""

    def greet(self, message: Json) -> None:
        self._question = self._start = message
        self._copy: Any = model_for(self._rules, message, Random()).sample({}, [])
        self._send(self.greeting)

    def await_ready(self) -> None:
        self._set_up(self._start_clock(protocol.READY_SECONDS * 1000))

    def decide(self, message: Json) -> Reply:
        self._log.moment = message["id"]
        self._question, self._sent = message, []
        for event in message["events"]:
            self._note_move(event["seat"], event["action"])
            self._copy.apply(event["action"])
        stopwatch = self._start_clock(self._clock.move_ms + message["bank_ms"])
        action = self._think(int(message["bank_ms"]), stopwatch)
        return Reply(action, stopwatch.stop() * 1000)

    def say_farewell(self, message: Json) -> None:
        self._hang_up(b"quit\n")

    def _send(self, *commands: str) -> None:
        self._sent += commands
        self._pipes.send("".join(f"{command}\n" for command in commands).encode())

    def _await_line(
        self, awaited: str, stopwatch: Stopwatch, until: Callable[[Json], bool] = bool
    ) -> Json:
        """Lines that are parsed before the one that satisfies `until` are dropped."""
        try:
            while not until(reply := self._pipes.await_reply(awaited, stopwatch.patience)):
                if not stopwatch.patience(was_blocked=True):
                    raise NoAnswer(Symptom.SILENT)
        except NoAnswer as failure:
            raise self._forfeit(failure.symptom) from None
        return reply

    def _complain(self, problem: str) -> None:
        """Of its settings. That fails a check, but an engine that has passed one plays on."""
        if self.is_checked:
            raise self._forfeit(Symptom.WRONG_OPTION, problem)
        self._log.write(f"[{problem}]\n".encode())

    def _action(self, move: str) -> int:
        for name, action in self._moves():
            if name == move.lower():
                return action
        raise self._forfeit(Symptom.ILLEGAL_ACTION)

    def _forfeit(self, symptom: Symptom, refusal: str = "") -> Forfeited:
        fault = super()._forfeit(symptom, refusal).fault
        legal = () if fault.move is None else tuple(name for name, _ in self._moves())
        sent = "\n".join(self._sent)
        return Forfeited(replace(fault, sent=sent, legal=legal, protocol=self.protocol))
