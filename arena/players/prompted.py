"""A bot that is only a prompt, or a bare model. It has no code, so it needs no sandbox."""

from dataclasses import dataclass
from typing import Any

from arena.models.accounts import Usage
from arena.models.line import ModelLine
from arena.text import shorten
from hegemon_kit.playthrough import move_of
from hegemon_kit.rules import Json
from hegemon_kit.values import as_text
from sandbox.interface import Ending, ExitReport, Sandbox

from . import protocol
from .bot import Contestant
from .faults import Fault, Forfeited, Missed, Symptom
from .logs import Log, with_calls
from .player import Conditions, Player, Reply
from .prompts import NoMove, Prompter

_ATTEMPTS = 3


@dataclass(frozen=True)
class PromptBot(Contestant):
    instructions: str = ""

    def sit_down(self, sandbox: Sandbox, conditions: Conditions) -> Player:
        assert self.model, "a prompt cannot play without its model"
        values = f"\n\nYour parameters: {as_text(self.parameters)}" * bool(self.parameters)
        return _PromptPlayer(ModelLine(self.model), self.instructions + values, conditions)


class _PromptPlayer(Player):
    def __init__(self, line: ModelLine, instructions: str, conditions: Conditions) -> None:
        self._line, self._instructions, self._rules = line, instructions, conditions.rules
        self._move: int | None = None
        self._question: Json = {}
        self._messages: list[Json] = []
        """Of this move: the prompt, and then each reply and why it was not taken."""

    def greet(self, message: Json) -> None:
        self._line.seat = message["seat"]
        self._prompter = Prompter(self._rules, protocol.as_read(message), self._instructions)

    def decide(self, message: Json) -> Reply:
        prompter = self._prompter
        if move_of(message) != self._move:  # If not, the game has refused its last answer.
            self._move, self._question = move_of(message), protocol.as_read(message)
            prompter.hear(self._question)
            if (legal := self._question["legal"]) and len(legal) == 1:
                return Reply(legal[0], 0)
            if self._rules.speaks_text and self._question["view"].get("lines") == 0:
                return Reply("", 0)
            self._messages = []
            self._say("system", prompter.system)
            self._say("user", prompter.prompt(self._question))
        while True:
            try:
                action = self._ask_for_action()
            except NoMove as reason:
                self.refuse(str(reason))
            else:
                prompter.note_answer(action)
                return Reply(action, 0)

    def refuse(self, reason: str) -> None:
        self._line.illegal += 1
        if sum(message["role"] == "assistant" for message in self._messages) >= _ATTEMPTS:
            raise self._miss(Symptom.NO_MOVE, reason)
        advice = self._prompter.how_to_answer(self._question)
        self._say("user", f"Your reply cannot be played. {reason}\n\n{advice}")

    def dismiss(self, reason: str) -> Fault:
        self._line.illegal += 1
        return self._miss(Symptom.NO_MOVE, reason).fault

    def log(self) -> Log:
        return with_calls([], self._line.calls)

    def usage(self) -> Usage:
        return self._line.usage

    def _ask_for_action(self) -> Any:
        if isinstance(messages := self._line.read(self._messages, self._move), str):
            raise self._miss(Symptom.NO_REPLY, messages)
        if (reply := self._line.ask(messages, self._move)).error:
            raise self._miss(Symptom.NO_REPLY, reply.error)
        self._line.answers += 1
        # Shortened, so that a model that rambles does not fill its own context.
        self._say("assistant", shorten(reply.text.strip(), 2000) or "(nothing)")
        if reply.is_cut_off:
            raise NoMove("It was too long, and was cut off. Be brief.")
        return self._prompter.action_in(reply.text, self._question)

    def _say(self, role: str, content: str) -> None:
        self._messages.append({"role": role, "content": content})

    def _miss(self, symptom: Symptom, reason: str) -> Forfeited:
        replies = [each["content"] for each in self._messages if each["role"] == "assistant"]
        fault = Fault(
            symptom=symptom,
            move=self._move,
            sent="".join(each["content"] for each in self._messages[1:2]),
            reply="".join(replies[-1:]),
            legal=tuple(map(as_text, self._question.get("legal") or ())),
            allowed_ms=0,
            exit=ExitReport(Ending.STOPPED),
            refusal=reason,
        )
        return Missed(fault, 0) if self._rules.default_action else Forfeited(fault)
