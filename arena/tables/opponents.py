"""The bots at a table. Each runs in its sandbox and on its clock, as under the referee."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack

from arena.players.bot import Forfeited, Seat
from arena.players.faults import Fault
from arena.players.logs import Log
from arena.players.protocol import Messages
from hegemon_kit.game import IllegalAction, Json

from .progress import Progress


class Opponents:
    """A bot may join a game at any move. Its first question then tells all that it has missed."""

    def __init__(self, numbers: Iterable[int], sit_down: Callable[[int], Seat]) -> None:
        self.faults: dict[int, Fault] = {}
        self._numbers, self._sit_down = list(numbers), sit_down
        self._seats: dict[int, Seat] = {}
        self._told: dict[int, int] = {}

    def advance(self, progress: Progress) -> None:
        """Start the bots that are not running. If one is to move, play its run of decisions."""
        for number in self._numbers:
            is_in_play = progress.mover is not None and number not in progress.game.forfeited
            if is_in_play and number not in self._seats:
                self._attempt(self._greet, progress, number)
        if (mover := progress.mover) is not None and mover in self._numbers:
            self._attempt(self._play, progress, mover)

    def log_of(self, number: int) -> Log:
        return self._seats[number].log.passages() if number in self._seats else []

    def close(self) -> None:
        with ExitStack() as closing:
            for seat in self._seats.values():
                closing.callback(seat.close)

    def say_farewell(self, progress: Progress, deadline: float) -> None:
        for number, seat in self._seats.items():
            if number not in self.faults:
                message = Messages(progress.game, number).end()
                seat.say_farewell(self._with_news_only(message, number))
                seat.await_exit(deadline)

    def _attempt(
        self, act: Callable[[Progress, int], None], progress: Progress, number: int
    ) -> None:
        try:
            act(progress, number)
            self._seats[number].pause()
        except Forfeited as forfeit:
            self.faults[number] = forfeit.fault
            progress.put_out(number, forfeit.fault.reason.value)

    def _greet(self, progress: Progress, number: int) -> None:
        seat = self._seats[number] = self._sit_down(number)
        seat.bank_ms = _bank_left(progress, number)
        seat.greet(self._messages(progress, number)[1])
        seat.await_ready()

    def _play(self, progress: Progress, number: int) -> None:
        seat = self._seats[number]
        while progress.mover == number:
            messages, bank_ms = self._messages(progress, number)[0], int(seat.bank_ms)
            with progress.game_code:
                question = messages.decide(len(progress.moves), bank_ms)
            action, ms = seat.decide(self._with_news_only(question, number))
            try:
                progress.play(action, round(ms, 2), bank_ms)
            except IllegalAction as error:
                seat.refuse(str(error))

    def _messages(self, progress: Progress, number: int) -> tuple[Messages, Json]:
        messages = Messages(progress.game, number)
        with progress.game_code:
            seed = progress.replay.players[number].bot_seed or 0
            return messages, messages.start(seed, progress.clock)

    def _with_news_only(self, message: Json, number: int) -> Json:
        told, self._told[number] = self._told.get(number, 0), len(message["events"])
        return message | {"events": message["events"][told:]}


def _bank_left(progress: Progress, seat: int) -> float:
    clock, times = progress.clock, (move.ms or 0 for move in progress.moves if move.seat == seat)
    return max(0, clock.bank_ms - sum(max(0, ms - clock.move_ms) for ms in times))
