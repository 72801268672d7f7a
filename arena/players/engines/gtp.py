"""The Go Text Protocol, version 2."""

import re
from collections.abc import Iterable

from arena.players.faults import Symptom
from arena.players.stopwatch import Stopwatch
from engine.openspiel.boards import go_stones
from engine.openspiel.words import RESIGN
from hegemon_kit.rules import Json

from .player import EnginePlayer

_ANSWER = re.compile(r"[=?](?![-=?*#])")
_GREETED = re.compile(r"(?i)=[\s\d.]*|\?.*(unknown|command).*|\?")  # which no banner is
_COLORS = "BW"
_CLEAN_UP = "kgs-genmove_cleanup"


class GtpPlayer(EnginePlayer):
    protocol, game, greeting = "gtp", "openspiel:go", "protocol_version"
    answer_at_start, answer_in_play = "`= 2` after `protocol_version`", "="

    @staticmethod
    def _parse(line: bytes, awaited: str) -> Json | None:
        text = line.decode(errors="replace").lstrip("\ufeff").strip()
        if not text:  # it ends an answer, and need not be logged
            return {}
        is_answer = _GREETED.fullmatch(text) if awaited else _ANSWER.match(text)
        return {text[0]: text[1:].strip()} if is_answer else None

    def _set_up(self, stopwatch: Stopwatch) -> None:
        self._await_line(self.greeting, stopwatch)
        rules, clock = self._start["rules"], self._start["clock"]
        self._color = _COLORS[self._start["seat"]]
        self._untold = [f"play B {stone}" for stone in go_stones(str(self._copy.state), "X")]
        self._own_move: int | None = None
        for command in f"boardsize {rules['board_size']}", "clear_board", f"komi {rules['komi']}":
            self._require(command, stopwatch)
        # GTP counts whole seconds, so free time of less than one is left out.
        self._free = clock["move_ms"] // 1000
        times = f"{self._seconds(clock['bank_ms'])} {self._free} {min(self._free, 1)}"
        self._keeps_time = self._ask(f"time_settings {times}", stopwatch) is not None
        self._cleans_up = self._ask(f"known_command {_CLEAN_UP}", stopwatch) == "true"

    def _note_move(self, seat: int, action: int) -> None:
        own, self._own_move = self._own_move, None
        if own != action:
            undo = [] if own is None else ["undo"]  # in a rerun, the recorded move stands
            self._untold += [*undo, f"play {self._copy.state.action_to_string(seat, action)}"]

    def _think(self, bank_ms: int, stopwatch: Stopwatch) -> int | str:
        for command in self._untold:
            self._require(command, stopwatch)
        self._untold = []
        if self._keeps_time:
            seconds = self._seconds(bank_ms)
            left = f"{seconds} 0" if seconds else f"{self._free} 1"
            self._ask(f"time_left {self._color} {left}", stopwatch)
        move = self._require(f"genmove {self._color}", stopwatch)
        if move.lower() == "pass" and self._cleans_up:
            # Dead stones count until they are captured, which this command tells it to do.
            self._ask("undo", stopwatch)
            move = self._require(f"{_CLEAN_UP} {self._color}", stopwatch)
        if move.lower() == "resign":
            return RESIGN
        self._own_move = self._action(move)
        return self._own_move

    def _seconds(self, bank_ms: int) -> int:
        """With no free second either, 0 would say that its time is up."""
        return max(bank_ms // 1000, 0 if self._free else 1)

    def _moves(self) -> Iterable[tuple[str, int]]:
        names = (name.split()[1].lower() for name in self._question["view"]["names"])
        return zip(names, self._question["legal"], strict=True)

    def _ask(self, command: str, stopwatch: Stopwatch) -> str | None:
        """None if the engine refuses it."""
        self._send(command)
        return self._await_line("", stopwatch).get("=")

    def _require(self, command: str, stopwatch: Stopwatch) -> str:
        if (answer := self._ask(command, stopwatch)) is None:
            raise self._forfeit(Symptom.REFUSED_COMMAND, command)
        return answer
