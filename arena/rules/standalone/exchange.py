"""Carries bytes between a referee and its bots, and finds who is to blame when they stop.

The bytes mean nothing to us, so we never know whose turn it is. Blame follows cause instead: a bot
has stalled the game if the referee moves again as soon as that bot's output is closed.
"""

import json
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from arena import cores
from arena.games import lines
from arena.players import protocol
from arena.players.bot import Contestant
from arena.players.faults import Fault, Symptom
from arena.players.player import Conditions
from arena.players.text import TEXT
from arena.rules import program
from arena.rules.conversation import MAX_MIB
from hegemon_kit.sides import shape_of
from sandbox.interface import Ending, ExitReport, Process, Sandbox

from . import switchboard
from .streams import Streams, serve_all

GAME_SECONDS = 1800
REACTION_SECONDS = 2.0
# A bot's clean exit is kept from the referee this long. If the referee fails first, that is why.
_EXIT_SECONDS = 0.25
_A_WAIT_SECONDS = 0.5  # A referee that was quiet for so long was waiting for something.
_GLANCE_SECONDS = 0.05
_KEPT_BYTES = 4096
_CLEAN_EXIT = ExitReport(Ending.EXITED)


class RefereeFailed(Exception):
    """Its text says what the referee did."""


class Seat:
    def __init__(self, process: Process, on_output: Callable[[bytes], None]) -> None:
        self.streams = Streams(process, on_output)
        self.sent = self.reply = b""
        """The ends of its latest input, and of what it has written since."""
        self.sent_at = self.seconds = 0.0
        self.written = 0
        self.ended_at: float | None = None
        self.is_cut_off = False
        """Whether the referee has seen the end of its output."""
        self.has_left = False
        """Whether it ended while the referee may still have wanted something of it."""

    @property
    def owes_answer(self) -> bool:
        return bool(self.sent) and not self.reply.endswith(b"\n")


class Exchange:
    """One game. The programs end with `closing`."""

    def __init__(
        self,
        sandbox: Sandbox,
        bots: Sequence[Contestant],
        conditions: Conditions,
        closing: ExitStack,
    ) -> None:
        self.faults: dict[int, Fault] = {}
        self.printed, self.lines_printed = b"", 0
        """The end of the referee's stdout."""
        self.seats: list[Seat] = []
        self._bots = bots
        self._shape = shape_of(conditions.rules, len(bots), conditions.options)
        clock = conditions.clock
        self._patience = (clock.move_ms + clock.bank_ms) / 1000 + program.STEP_SECONDS
        self._now = self._referee_acted = self._last_traffic = 0.0
        self._frames, self._received = bytearray(), 0
        self._has_acted = False
        self.last_sent: Seat | None = None
        self._probed: list[int] = []
        built = program.built_referee(sandbox, conditions.game)
        for number, bot in enumerate(bots):
            process = sandbox.start(bot.program_with_parameters, conditions.limits)
            self.seats.append(Seat(process, partial(self._hear_bot, number)))
            closing.callback(self.seats[-1].streams.close)
        joined = replace(built, supervisor=Path(switchboard.__file__).read_text("utf-8"))
        self.referee = Streams(sandbox.start(joined, lines.LIMITS), self._hear_referee)
        closing.callback(self.referee.close)

    def run(self, arguments: list[str]) -> None:
        """To the referee's end. Raises RefereeFailed if it does not come to a good one."""
        for seat in self.seats:
            seat.streams.process.host_delay()  # It answers once the bot has been started.
        order = {"arguments": arguments, "players": len(self.seats)}
        self.referee.send(json.dumps(order).encode() + b"\n")
        while not self.referee.exit:
            cores.raise_if_stopped()
            self._has_acted = False
            self._serve()
            if self._has_acted or self.referee.exit:
                self._referee_acted = self._now
                self._note_reaction()
            for number in range(len(self.seats)):
                self._look_after(number)
            if self._now > GAME_SECONDS:
                self._stop_long_game()
            if self._now - self._referee_acted > self._patience:
                self._probe()
        if self.referee.exit != _CLEAN_EXIT:
            raise RefereeFailed(lines.how_it_ended(self.referee.exit))

    def blame_a_bot(self) -> None:
        """The referee has failed. Find the bots, if any, that left it without an answer."""
        left = [number for number, seat in enumerate(self.seats) if seat.has_left]
        if self.faults:
            return
        have_all_played = len(self.seats) > 1 and all(seat.written for seat in self.seats)
        if left and not (have_all_played and len(left) == len(self.seats)):  # as they were told to
            for leaver in left:
                self._put_out(leaver, Symptom.ENDED)
        elif self.referee.exit and (number := self._awaited()) is not None:
            self._put_out(number, Symptom.SILENT, self._now - self.seats[number].sent_at)

    def blame_a_mute_bot(self) -> None:
        """The referee gave scores. If no bot wrote anything, it gave up on the one it asked."""
        if not (self.faults or any(seat.written for seat in self.seats)):
            seat = self.seats[number := self._by_suspicion()[0]]
            if seat.has_left:
                self._put_out(number, Symptom.ENDED)
            elif seat.sent:
                self._put_out(number, Symptom.SILENT, self._now - seat.sent_at)

    def see_bots_off(self) -> None:
        """What they log at the end is kept."""
        bots, deadline = [seat.streams for seat in self.seats], self._now + _EXIT_SECONDS
        self.referee.finish()
        for bot in bots:
            bot.hang_up()
        while self._now < deadline and not all(bot.exit for bot in bots):
            self._serve()

    # Carrying bytes

    def _serve(self) -> None:
        started = time.monotonic()
        serve_all([self.referee, *(seat.streams for seat in self.seats)], _GLANCE_SECONDS)
        # A longer wait means that the host was held up, which is nobody's time.
        self._now += min(time.monotonic() - started, 2 * _GLANCE_SECONDS)

    def _hear_referee(self, data: bytes) -> None:
        frames, start = self._frames, switchboard.HEADER.size
        frames += data
        self._received += len(data)
        if self._received > MAX_MIB * 2**20:
            raise RefereeFailed(f"wrote over {MAX_MIB} MiB in one game")
        while len(frames) >= start:
            channel, size = switchboard.HEADER.unpack_from(frames)
            if len(frames) < start + size:
                return
            data = bytes(frames[start : start + size])
            del frames[: start + size]
            if channel < len(self.seats):
                self._pass_on(self.seats[channel], data)
            elif channel == switchboard.WAKING:  # It loops at the end of a bot's output.
                self._has_acted = True
            else:
                self.printed = (self.printed + data)[-_KEPT_BYTES:]
                self.lines_printed += data.count(b"\n")

    def _pass_on(self, seat: Seat, data: bytes) -> None:
        self._has_acted = True
        if not data:
            seat.streams.hang_up()
            return
        seat.sent = ((b"" if seat.reply else seat.sent) + data)[-_KEPT_BYTES:]
        seat.reply, seat.sent_at, self.last_sent = b"", self._now, seat
        self._last_traffic = self._now
        seat.streams.send(data)

    def _hear_bot(self, number: int, data: bytes) -> None:
        seat = self.seats[number]
        seat.written += len(data)
        seat.reply = (seat.reply + data)[-_KEPT_BYTES:]
        if seat.is_cut_off or self.referee.exit:
            return
        seat.seconds += self._now - self._last_traffic
        self._last_traffic = self._now
        self.referee.send(switchboard.frame(number, data))
        if on_move := self._bots[number].on_move:
            on_move(seat.seconds)

    def _cut_off(self, number: int) -> None:
        seat = self.seats[number]
        seat.streams.finish()
        if not seat.is_cut_off:
            seat.is_cut_off = True
            self.referee.send(switchboard.frame(number, b""))

    # Finding who is to blame

    def _look_after(self, number: int) -> None:
        seat = self.seats[number]
        if seat.is_cut_off:
            return
        if seat.written > protocol.MAX_GAME_BYTES:
            self._put_out(number, Symptom.FLOOD)
        if seat.is_cut_off or not (report := seat.streams.exit):
            return
        if seat.ended_at is None:
            seat.ended_at = self._now
        # Many a bot crashes when its input ends. But alone, it may get all its input at once.
        is_dismissed = seat.streams.is_hung_up or bool(self.referee.exit)
        is_needed = not is_dismissed or (len(self.seats) == 1 and not seat.written)
        if report.ending is Ending.OUT_OF_MEMORY:
            self._put_out(number, Symptom.OUT_OF_MEMORY)
        elif is_needed and report != _CLEAN_EXIT:
            self._put_out(number, Symptom.ENDED)
        elif is_dismissed or self._now - seat.ended_at >= _EXIT_SECONDS:
            seat.has_left = is_needed
            self._cut_off(number)

    def _probe(self) -> None:
        """Cut off one more bot, and give the referee a moment to show that it waited for it."""
        suspects = [one for one in self._by_suspicion() if not self.seats[one].is_cut_off]
        if not suspects or self._shape.is_ended_by(self.faults.keys()):
            raise RefereeFailed(
                f"{lines.SILENCE} {self._patience:g} s to any bot, and did not go on when the "
                "output of each was closed"
            )
        self._probed.append(suspects[0])
        self.referee.send(switchboard.frame(switchboard.WAKING, b""))
        self._cut_off(suspects[0])
        self._referee_acted = self._now - self._patience + REACTION_SECONDS

    def _note_reaction(self) -> None:
        if not self._probed:
            return
        *innocent, number = self._probed
        self._probed, seat = [], self.seats[number]
        if seat.streams.is_hung_up and not seat.owes_answer:
            seat.has_left = True  # It may have said all, and only failed to exit.
        else:
            self._put_out(number, Symptom.SILENT, self._patience)
        if innocent and self.faults:
            raise RefereeFailed("lost bots that it still needed")  # So its scores would be unfair.

    def _stop_long_game(self) -> None:
        seconds = [seat.seconds for seat in self.seats]
        if sum(seconds) > GAME_SECONDS / 2:
            self._put_out(seconds.index(max(seconds)), Symptom.SILENT, max(seconds))
        raise RefereeFailed(f"did not end the game in {GAME_SECONDS / 60:g} minutes")

    def _by_suspicion(self) -> list[int]:
        def suspicion(number: int) -> tuple[bool, bool, float]:
            seat = self.seats[number]
            return seat.owes_answer, seat is self.last_sent, seat.sent_at

        return sorted(range(len(self.seats)), key=suspicion, reverse=True)

    def _awaited(self) -> int | None:
        """The bot whose answer the referee had long been waiting for, when it gave up."""
        seat = self.seats[number := self._by_suspicion()[0]]
        if self._now - self._last_traffic < _A_WAIT_SECONDS or not seat.owes_answer:
            return None
        if seat.ended_at is not None and seat.ended_at < self._now - _EXIT_SECONDS:
            return None
        if not seat.written:  # Any other may have been told only how the game begins.
            return number if seat is self.last_sent else None
        were_all_told = len(self.seats) > 1 and all(each.owes_answer for each in self.seats)
        return None if were_all_told else number

    def _put_out(self, number: int, symptom: Symptom, seconds: float = 0) -> None:
        self._cut_off(number)
        seat = self.seats[number]
        if number not in self.faults and not self._shape.is_ended_by(self.faults.keys()):
            sent, reply = (
                text.decode(errors="replace").rstrip() for text in (seat.sent, seat.reply)
            )
            report = seat.streams.finish()
            self.faults[number] = Fault(
                symptom, None, sent, reply, (), seconds * 1000, report, protocol=TEXT
            )
