"""What the seats of all engines share: commands as lines of text, on a bot's clock."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from random import Random
from typing import Any, ClassVar

from arena.players import protocol
from arena.players.bot import Forfeited, Seat
from arena.players.faults import Symptom
from arena.players.pipes import NoAnswer
from arena.players.stopwatch import Stopwatch
from arena.referee import Conditions
from hegemon_kit.game import Json
from sandbox import Process


class EngineSeat(Seat):
    """It follows the game in a `pyspiel` state of its own, from the messages that a bot gets."""

    protocol: ClassVar[str]
    game: ClassVar[str]
    greeting: ClassVar[str]

    def __init__(self, process: Process, conditions: Conditions, options: Json) -> None:
        super().__init__(process, conditions.clock)
        self._rules, self._options = conditions.rules, options
        self._sent: list[str] = []

    def _set_up(self, stopwatch: Stopwatch) -> None:
        """Take the answer to the greeting, and start a game."""
        raise NotImplementedError

    def _note_move(self, seat: int, action: int) -> None:
        """It is about to be made in `_state`."""
        raise NotImplementedError

    def _think(self, bank_ms: int, stopwatch: Stopwatch) -> Any:
        raise NotImplementedError

    def _moves(self) -> Iterable[tuple[str, int]]:
        """The legal actions, each after its name in this protocol."""
        raise NotImplementedError

    def greet(self, message: Json) -> None:
        self._question = self._start = message
        game: Any = self._rules.model(message, Random()).sample({}, [])
        self._state = game.state
        self._send(self.greeting)

    def await_ready(self) -> None:
        self._set_up(self._start_clock(protocol.READY_SECONDS * 1000))

    def decide(self, message: Json) -> tuple[Any, float]:
        self.log.moment = message["id"]
        self._question, self._sent = message, []
        for event in message["events"]:
            self._note_move(event["seat"], event["action"])
            self._state.apply_action(event["action"])
        stopwatch = self._start_clock(self._clock.move_ms + self.bank_ms)
        action = self._think(int(message["bank_ms"]), stopwatch)
        ms = stopwatch.stop() * 1000
        self._charge(ms)
        return action, ms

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
