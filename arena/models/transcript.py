"""Calls as text in a seat's log, which a person can read and `hegemon rerun` can answer from.

[user]
| Your move?
[reply]
| Move: 3
[call 1-4-0-9f2c41d07be3: 857 tokens, $0.0003, 0.8 s. 2,410 of 1,000,000 tokens are used.]
"""

import json
import re
from collections.abc import Iterable

from arena.text import printable

from .accounts import in_dollars
from .provider import Completion, Message

_SHORTEST_REPEAT = 400
# Editors strip the ends of lines, and a log spells control characters out.
_FRAGILE = re.compile(r"[^\S\n]$", re.MULTILINE)
_CALL = re.compile(
    r"^\[(?P<kind>reply|reply, cut off|error)(?P<json>, in JSON)?\]\n(?P<text>(?:\|.*\n)+)"
    r"\[call (?P<call>[\w-]+): (?P<tokens>[\d,]{1,12}) tokens, "
    r".* of (?P<budget>[\d,]{1,12}) tokens",
    re.MULTILINE,
)


class Transcriber:
    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._first_sent: dict[str, str] = {}
        """By long message: the call that it is written out for."""

    def write(self, call: str, messages: list[Message], reply: Completion, used: int) -> str:
        parts = []
        for message in messages:
            if earlier := self._first_sent.get(message.content):
                parts.append(f"[{message.role}: as in call {earlier}]\n")
                continue
            parts.append(_section(message.role, message.content))
            if len(message.content) >= _SHORTEST_REPEAT:
                self._first_sent[message.content] = call
        if reply.reasoning:
            parts.append(_section("reasoning", reply.reasoning.strip()))
        kind = "error" if reply.error else "reply, cut off" if reply.is_cut_off else "reply"
        if printable(text := reply.error or reply.text) != text or _FRAGILE.search(text):
            kind, text = f"{kind}, in JSON", printable_json(text)
        return (
            f"{''.join(parts)}{_section(kind, text)}"
            f"[call {call}: {reply.tokens:,} tokens, {in_dollars(reply.dollars)}, "
            f"{reply.seconds:.1f} s. {used:,} of {self._budget:,} tokens are used.]\n"
        )


def printable_json(text: str) -> str:
    plain = json.dumps(text, ensure_ascii=False)
    return plain if printable(plain) == plain else json.dumps(text).replace("\x7f", "\\u007f")


def _section(title: str, text: str) -> str:
    lines = (f"| {line}".rstrip(" ") for line in printable(text).split("\n"))
    return "\n".join([f"[{title}]", *lines, ""])


class Recorded:
    """Answers each call with the reply that it got in the game."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.budget = 0
        self.other_prompts: list[str] = []
        """The moves at which it was asked something else than in the game."""
        self._replies: dict[str, tuple[str, Completion]] = {}
        for found in _CALL.finditer("\n".join([*texts, ""])):
            text = "\n".join(line[2:] for line in found["text"][:-1].split("\n"))
            try:
                text = str(json.loads(text)) if found["json"] else text
                tokens, self.budget = (int(found[k].replace(",", "")) for k in ("tokens", "budget"))
            except (ValueError, RecursionError):
                continue
            reply = Completion(text, "", found["kind"] == "reply, cut off", tokens)
            reply = Completion(error=text, tokens=tokens) if found["kind"] == "error" else reply
            place, _, digest = found["call"].rpartition("-")
            self._replies[place] = digest, reply

    def at_move(self, move: object) -> list[Completion]:
        places = self._replies.items()
        return [reply for place, (_, reply) in places if place.split("-")[1:2] == [str(move)]]

    def complete(self, call: str, messages: list[Message], most_tokens: int) -> Completion:
        place, _, digest = call.rpartition("-")
        if place not in self._replies:
            return Completion(error="The game's log has no reply to this call.")
        then, reply = self._replies[place]
        if then != digest:
            self.other_prompts.append(place.split("-")[1])
        return reply
