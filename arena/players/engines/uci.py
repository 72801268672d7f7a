"""The Universal Chess Interface."""

import json
from collections.abc import Iterable

from arena.players.stopwatch import Stopwatch
from hegemon_kit.rules import Json

from .player import EnginePlayer


class UciPlayer(EnginePlayer):
    protocol, game, greeting = "uci", "openspiel:chess", "uci"
    answer_at_start = "`uciok` after `uci`, or `readyok` after `isready`"
    answer_in_play = "bestmove"

    @staticmethod
    def _parse(line: bytes, awaited: str) -> Json | None:
        """Any other line, such as `info`, goes to the log. The long list of options does not."""
        first, second, *_ = *line.decode(errors="replace").lstrip("\ufeff").split(None, 2), "", ""
        is_wanted = first == awaited or (awaited, first) == ("uciok", "option")
        return {first: second} if is_wanted else None

    def _set_up(self, stopwatch: Stopwatch) -> None:
        self._await_line("uciok", stopwatch, until=lambda reply: "uciok" in reply)
        options, self._position = dict(self._options), "position startpos"
        if self._start["rules"]["chess960"]:
            options["UCI_Chess960"] = True
        if self._start["rules"]["chess960"] or "position" in self._start:
            self._position = f"position fen {self._copy.state}"
        for name, value in options.items():
            written = value if isinstance(value, str) else json.dumps(value)
            self._send(f"setoption name {name} value {written}")
        self._send("ucinewgame", "isready")
        self._await_line("readyok", stopwatch)
        self._played: list[str] = []

    def _note_move(self, seat: int, action: int) -> None:
        from engine.openspiel.adapter import uci_moves

        self._played += uci_moves(self._copy.state, [action])

    def _think(self, bank_ms: int, stopwatch: Stopwatch) -> int:
        # The free time is like an increment that cannot be saved. The other side's bank is unknown.
        free = self._start["clock"]["move_ms"]
        self._send(
            " ".join([self._position, "moves", *self._played]) if self._played else self._position,
            f"go wtime {bank_ms + free} btime {bank_ms + free} winc {free} binc {free}",
        )
        return self._action(self._await_line("bestmove", stopwatch)["bestmove"])

    def _moves(self) -> Iterable[tuple[str, int]]:
        from engine.openspiel.adapter import uci_moves

        legal = self._question["legal"]
        return zip(uci_moves(self._copy.state, legal), legal, strict=True)
