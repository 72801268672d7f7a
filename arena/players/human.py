"""A person at the terminal, in a bot's place. They are shown only what a bot would be sent."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, TextIO

from arena.players.bot import Contestant
from arena.players.player import Conditions, Player, Reply
from arena.players.text import is_whole_answer
from arena.text import printable
from hegemon_kit.rules import Json
from hegemon_kit.values import as_json
from sandbox.interface import Program, Sandbox

NAME = "human"
NO_PROGRAM = Program(digest="", folder=Path(), runtime="", entry="")


@dataclass(frozen=True)
class Human(Contestant):
    table: Sequence[str]
    """Everyone's name, by seat."""
    keyboard: TextIO
    screen: TextIO

    def sit_down(self, sandbox: Sandbox, conditions: Conditions) -> Player:
        return _PersonAtTerminal(self, conditions)


class _PersonAtTerminal(Player):
    """The end of input stops the game as Ctrl-C does."""

    is_person = True

    def __init__(self, human: Human, conditions: Conditions) -> None:
        self._human, self._rules = human, conditions.rules

    def greet(self, message: Json) -> None:
        self._seat = message["seat"]
        names = list(self._human.table)
        self._narrator = self._rules.narrator(names)
        self._say("", f"New game. The order of play is: {', '.join(names)}.", self._narrator.goal)

    def decide(self, message: Json) -> Reply:
        self._tell(message["events"])
        view, legal, narrator = message["view"], message["legal"], self._narrator
        if legal and len(legal) == 1:
            return Reply(as_json(legal[0]))
        self._say("", narrator.chapter, *narrator.position(view, self._seat))
        self._say("", narrator.question(view))
        if legal:
            return Reply(self._read_choice(legal, narrator.names_of(view, legal)))
        if self._rules.speaks_text:
            return Reply(self._read_text(view))
        return Reply(self._read_json(message["example"]))

    def refuse(self, reason: str) -> None:
        self._say(f"That is not legal: {reason}")

    def say_farewell(self, message: Json) -> None:
        self._tell(message["events"])
        self._say("", self._narrator.ending(message["result"]))

    def _menu(self, legal: Sequence[str]) -> list[str]:
        """Actions that differ only in their last word share an entry, or 60 would not fit."""

        def kind(action: str) -> tuple[str, str]:
            return action.rpartition(" ")[0], self._narrator.hint(action)

        lines = []
        for (stem, hint), group in groupby(legal, kind):
            actions, aside = list(group), f" ({hint})" if hint else ""
            if len(actions) == 1 or not hint:
                lines += [f"{legal.index(action) + 1:>4} {action}{aside}" for action in actions]
            else:
                choices = (f"{legal.index(one) + 1:>2} {one.split()[-1]}" for one in actions)
                lines += [f"     {stem} ...{aside}", f"       {'  '.join(choices)}"]
        return lines

    def _read_choice(self, legal: Sequence[Any], names: Sequence[str]) -> Any:
        # Numbers for actions that are numbers themselves would be mistaken for them.
        is_numbered = not any(name.isdigit() for name in names)
        self._say(*self._menu(names) if is_numbered else ["  ".join(names)])
        places = {str(place + 1): place for place in range(len(legal) * is_numbered)}
        places |= {name.lower(): place for place, name in enumerate(names)}
        places |= {name: place for place, name in enumerate(names)}  # in chess, Bxc3 is not bxc3
        while (typed := " ".join(self._read_line().split())).lower() not in places:
            number = f"a number from 1 to {len(legal)}, or " if is_numbered else ""
            self._say(f"Type {number}an action. Ctrl-D stops the game.")
        self._say("")
        return as_json(legal[places.get(typed, places[typed.lower()])])

    def _read_text(self, ask: Json) -> str:
        lines: list[str] = []
        while not is_whole_answer(lines, ask):
            lines.append(self._read_line())
        return "".join(lines)

    def _read_json(self, example: Any) -> Any:
        while True:
            such_as = "." if example is None else f", such as: {json.dumps(example)}"
            self._say(f"Type an action as JSON{such_as}")
            try:
                return json.loads(self._read_line())
            except (ValueError, RecursionError):
                self._say("That is not JSON. Ctrl-D stops the game.")

    def _read_line(self) -> str:
        print("> ", end="", file=self._human.screen, flush=True)
        if not (line := self._human.keyboard.readline()):
            raise KeyboardInterrupt
        return line

    def _tell(self, events: Sequence[Json]) -> None:
        for event in events:
            self._say(f"  {self._narrator.event(event)}")

    def _say(self, *lines: str) -> None:
        print(printable("\n".join(lines)), file=self._human.screen, flush=True)
