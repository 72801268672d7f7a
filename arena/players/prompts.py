"""A game put into words for a language model, and the move read out of its reply."""

import json
import re
from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

from arena.bundles.sources import read_sample
from arena.text import shorten
from hegemon_kit.game import Game
from hegemon_kit.rules import Json
from hegemon_kit.values import as_text, find

_EVENTS_TOLD = 100
_TEXT_TURNS_TOLD = 4
_ACTIONS_LISTED = 1000
_MOVE = re.compile(r"(?im)(?:^[^\w\n]*|[.!] +)[*_]*move[*_ ]*:(?:[*_]+(?=\s))?")
_DECORATION = "*_`\"'\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK} "
_FENCE = re.compile(r"(?m)^\s*```\w*\s*$\n?")


class NoMove(Exception):
    """The text is for the model."""


def rules_text(game: type[Game]) -> str:
    files = sorted(Path(game.folder).iterdir()) if game.folder else ()
    own = (read_sample(path) for path in files if path.name.lower() == "rules.md")
    page = next(own, "") or game.rules_page() or f"# {game.title}"
    return re.sub(r"(?s)<!--.*?-->", "", page).strip()


class Prompter:
    """It knows only the messages that a bot gets. Each move has a fresh prompt."""

    def __init__(self, game: type[Game], start: Json, instructions: str) -> None:
        self._seat, self._speaks_text = start["seat"], game.speaks_text
        names = [f"Seat {seat}" for seat in range(start["players"])]
        self._narrator = game.narrator(names)
        self._events = deque[str](maxlen=_EVENTS_TOLD)
        self._turns: list[str] = [ask["text"] for ask in start.get("earlier", ())]
        side = next((seats for seats in start.get("sides", ()) if self._seat in seats), ())
        partners = ", ".join(names[seat] for seat in side if seat != self._seat)
        self.system = _paragraphs(
            f"You are playing {game.title}, as {names[self._seat]}. Players: {len(names)}.",
            partners and f"You play together with: {partners}.",
            rules_text(game),
            self._narrator.goal,
            start["rules"] and f"The options of this game: {as_text(start['rules'])}",
            "Where the rules speak of bots and their messages, you need not follow that format.",
            instructions.strip() and f"# Your instructions\n\n{instructions.strip()}",
        )

    def hear(self, question: Json) -> None:
        self._events += map(self._narrator.event, question["events"])
        if self._speaks_text:
            self._turns.append(question["view"]["text"])

    def note_answer(self, action: Any) -> None:
        if self._speaks_text:
            self._turns[-1] += f"\nYou answered:\n{action}"

    def prompt(self, question: Json) -> str:
        view, narrator = question["view"], self._narrator
        if self._speaks_text:
            *earlier, now = self._turns
            told = earlier[:1] + earlier[1:][-_TEXT_TURNS_TOLD:]  # the first often holds the map
            parts = [*(f"Earlier input:\n{text}" for text in told), f"Your input now:\n{now}"]
            return _paragraphs(*parts, self.how_to_answer(question))
        return _paragraphs(
            self._events and "\n".join(["The latest moves, oldest first:", *self._events]),
            "\n".join(["The position:", *narrator.position(view, self._seat)]),
            f"You are Seat {self._seat}. {narrator.question(view)}",
            self.how_to_answer(question),
        )

    def how_to_answer(self, question: Json) -> str:
        ending = "End your reply with a line `Move: X`, where X is"
        if self._speaks_text:
            return f"{ending} your output. If that has several lines, put them all after `Move:`."
        if (legal := question["legal"]) is None:
            return (
                f"{ending} an action in JSON. One legal action is: {as_text(question['example'])}"
            )
        names = self._narrator.names_of(question["view"], legal)
        spellings = _spellings(legal, names)
        shown = zip(spellings[:_ACTIONS_LISTED], names, legal, strict=False)
        lines = [self._listed(*each) for each in shown]
        has_asides = lines != spellings[: len(lines)]
        if more := len(legal) - len(lines):
            lines.append(f"... and {more:,} more, written in the same way")
        asides = ", without the note in brackets" * has_asides
        return "\n".join(["The legal moves:", *lines, "", f"{ending} one of them{asides}."])

    def action_in(self, reply: str, question: Json) -> Any:
        """Never a guess from its prose, which also names the moves that the model rejects."""
        if not (marks := list(_MOVE.finditer(reply))):
            raise NoMove("It has no line that starts with `Move:`.")
        rest = _FENCE.sub("", reply[marks[-1].end() :]).strip()
        if self._speaks_text:
            return _whole_lines(rest, question["view"])
        line = rest.partition("\n")[0].strip()
        bare = line.strip(_DECORATION).removesuffix(".").strip(_DECORATION)
        values = []
        with suppress(ValueError, RecursionError):
            value, end = json.JSONDecoder().raw_decode(text := rest.lstrip("*` "))
            if not text[end:].partition("\n")[0].strip(_DECORATION + "."):
                values.append(value)
        if (legal := question["legal"]) is None:
            return values[0] if values else bare
        names = self._narrator.names_of(question["view"], legal)
        for spelling, name, action in zip(_spellings(legal, names), names, legal, strict=True):
            if bare.startswith(f"{spelling} (") and bare == self._listed(spelling, name, action):
                return action
        place = _place([line, bare], [as_text(action) for action in legal], names)
        if place is None and (not values or (place := find(values[0], legal)) is None):
            raise NoMove(f"`{shorten(line, 200)}` is not one of the legal moves.")
        return legal[place]

    def _listed(self, spelling: str, name: str, action: Any) -> str:
        aside = self._narrator.hint(action) if spelling == name else name
        return f"{spelling} ({aside})" if aside else spelling


def _spellings(legal: Sequence[Any], names: Sequence[str]) -> list[str]:
    """The names, unless one of them could be taken for another action."""
    texts = [as_text(action) for action in legal]
    owners = Counter(word for pair in zip(names, texts, strict=True) for word in set(pair))
    return list(names) if all(name and owners[name] == 1 for name in names) else texts


def _place(said: list[str], *wordings: Sequence[str]) -> int | None:
    folds: list[Callable[[str], str]] = [str, str.casefold]  # in chess, Bxc3 is not bxc3
    for fold, words, text in product(folds, wordings, said):
        if len(places := [at for at, word in enumerate(words) if fold(word) == fold(text)]) == 1:
            return places[0]
    return None


def _whole_lines(text: str, ask: Json) -> str:
    lines = [line.strip("`") + "\n" for line in text.splitlines()]
    if "until" in ask:
        ends = [at for at, line in enumerate(lines, 1) if line.strip() == ask["until"]]
        if not ends:
            raise NoMove(f"The output must end with the line `{ask['until']}`.")
        return "".join(lines[: ends[0]])
    if len(lines) < (wanted := ask.get("lines", 1)):
        raise NoMove(f"The output has {len(lines)} of its {wanted} lines.")
    return "".join(lines[:wanted])


def _paragraphs(*parts: object) -> str:
    return "\n\n".join(str(part) for part in parts if part)
