"""A person at the terminal, in a bot's place. They are shown only what a bot would be sent."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TextIO

from arena.play.logs import LogRecorder
from arena.play.referee import Conditions, Contestant, rotate
from arena.play.seat import Seat
from arena.text import printable
from engine.game import Json
from engine.games import GAMES
from sandbox import Program, Sandbox

NAME = "human"
NO_PROGRAM = Program(digest="", folder=Path(), runtime="", entry="")


@dataclass(frozen=True)
class Human(Contestant):
    table: Sequence[str]
    """Everyone's name, clockwise from this person's own."""
    keyboard: TextIO
    screen: TextIO

    def sit_down(self, sandbox: Sandbox, conditions: Conditions) -> Seat:
        return _HumanSeat(self, conditions)


class _HumanSeat(Seat):
    """It has no process and no clock. The end of input stops the game as Ctrl-C does."""

    def __init__(self, human: Human, conditions: Conditions) -> None:
        self.log = LogRecorder()
        self.bank_ms = conditions.clock.bank_ms
        self._human = human

    def greet(self, message: Json) -> None:
        self._seat = message["seat"]
        names = rotate(self._human.table, -self._seat)
        self._narrator = GAMES[message["game"]].narrator(names)
        self._say("", f"New game. The order of play is: {', '.join(names)}.", self._narrator.goal)

    def decide(self, message: Json) -> tuple[str, float]:
        self._tell(message["events"])
        view, legal, narrator = message["view"], message["legal"], self._narrator
        if len(legal) == 1:
            return legal[0], 0.0
        self._say("", narrator.chapter, *narrator.position(view, self._seat))
        self._say("", narrator.question(view), *self._menu(legal))
        started = time.monotonic()
        return self._read_choice(legal), (time.monotonic() - started) * 1000

    def say_farewell(self, message: Json) -> None:
        self._tell(message["events"])
        self._say("", self._narrator.ending(message["result"]))

    def warm_up(self, deadline: float) -> None:
        pass

    def await_ready(self) -> None:
        pass

    def pause(self) -> None:
        pass

    def await_exit(self, deadline: float) -> None:
        pass

    def close(self) -> None:
        pass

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

    def _read_choice(self, legal: Sequence[str]) -> str:
        choices = {str(number): action for number, action in enumerate(legal, 1)}
        while True:
            print("> ", end="", file=self._human.screen, flush=True)
            if not (line := self._human.keyboard.readline()):
                raise KeyboardInterrupt
            typed = " ".join(line.lower().split())
            if (action := choices.get(typed, typed)) in legal:
                self._say("")
                return action
            self._say(f"Type a number from 1 to {len(legal)}, or an action. Ctrl-D stops the game.")

    def _tell(self, events: Sequence[Json]) -> None:
        for event in events:
            self._say(f"  {self._narrator.event(event)}")

    def _say(self, *lines: str) -> None:
        print(printable("\n".join(lines)), file=self._human.screen, flush=True)
