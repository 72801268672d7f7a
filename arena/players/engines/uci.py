"""The Universal Chess Interface."""

import json
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from arena.players.stopwatch import Stopwatch
from hegemon_kit.rules import Json

from .player import EnginePlayer

_MAX_OPTIONS = 1000
_OPTION = re.compile(r"option name (?P<name>.+?) type (?P<kind>\w+)(?P<rest>.*)")


class UciPlayer(EnginePlayer):
    protocol, game, greeting = "uci", "openspiel:chess", "uci"
    answer_at_start = "`uciok` after `uci`, or `readyok` after `isready`"
    answer_in_play = "bestmove"

    @staticmethod
    def _parse(line: bytes, awaited: str) -> Json | None:
        """Any other line, such as `info`, goes to the log. The long list of options does not."""
        first, second, *_ = (
            *(words := line.decode(errors="replace").lstrip("\ufeff").split()),
            "",
            "",
        )
        if (awaited, first) == ("uciok", "option"):
            return {first: " ".join(words)}
        return {first: second} if first == awaited else None

    def _set_up(self, stopwatch: Stopwatch) -> None:
        offered: dict[str, re.Match[str]] = {}

        def is_last(reply: Json) -> bool:
            if len(offered) < _MAX_OPTIONS and (found := _OPTION.match(reply.get("option", ""))):
                offered[found["name"].lower()] = found
            return "uciok" in reply

        self._await_line("uciok", stopwatch, until=is_last)
        problems = (_problem(name, value, offered) for name, value in self._options.items())
        if told := " ".join(filter(None, problems)):
            self._complain(told)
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


def _problem(name: str, value: object, offered: Mapping[str, re.Match[str]]) -> str:
    """An engine would pass over such an option without a word."""
    if not (option := offered.get(" ".join(name.lower().split()))):
        names = [one["name"] for one in offered.values()]
        close = [offered[key]["name"] for key in get_close_matches(name.lower(), offered, n=1)]
        hint = f'Did you mean "{close[0]}"?' if close else f"It has: {', '.join(names) or 'none'}."
        return f'It has no option "{name}". {hint}'
    text, takes = str(value).lower(), ""
    if option["kind"] == "check" and text not in ("true", "false"):
        takes = "true or false"
    elif option["kind"] == "combo":
        choices = option["rest"].split(" var ")[1:]
        takes = (
            ""
            if text in map(str.lower, choices) or not choices
            else f"one of: {', '.join(choices)}"
        )
    elif ends := re.search(r" min (-?\d{1,20}) max (-?\d{1,20})", option["rest"]):
        is_inside = re.fullmatch(r"-?\d{1,20}", text) and int(ends[1]) <= int(text) <= int(ends[2])
        takes = "" if is_inside else f"a whole number from {ends[1]} to {ends[2]}"
    return takes and f'"{option["name"]}" cannot be {json.dumps(value)}. It takes {takes}.'
