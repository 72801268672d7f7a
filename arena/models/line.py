"""One seat's line to its model: its budget of tokens, and its record of the calls."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec

from hegemon_kit.rules import Json

from .accounts import Account, Usage
from .calls import Caller, Source
from .catalog import DEFAULT_TOKENS, Model
from .provider import Completion, Message, likely_tokens
from .transcript import Transcriber

MAX_CALLS_A_MOVE = 100
_Messages = Annotated[list[Message], msgspec.Meta(min_length=1, max_length=2000)]
_WHAT_TO_ASK = (
    'Ask with text, or with a list of messages such as {"role": "user", "content": "text"}. '
    "A role is system, user or assistant."
)


@dataclass(frozen=True)
class ModelAccess:
    """What a bot may ask, and at whose cost."""

    model: Model
    tokens: int = DEFAULT_TOKENS
    """For each game."""
    account: Account | None = field(default=None, compare=False)
    source: Source | None = field(default=None, compare=False)
    """In place of the provider."""


class ModelLine:
    def __init__(self, access: ModelAccess) -> None:
        self.seat = 0
        self.answers = self.illegal = 0
        """Its player counts these."""
        self.calls: list[tuple[Any, str]] = []
        """For the log: each call's moment, and its text."""
        self._model, self._budget = access.model, access.tokens
        self._source = access.source or Caller(access.model, access.account or Account())
        self._transcriber = Transcriber(access.tokens)
        self._spent = Usage(games=1)
        self._made = Counter[Any]()

    @property
    def tokens_left(self) -> int:
        return max(0, self._budget - self._spent.tokens)

    @property
    def usage(self) -> Usage:
        return self._spent._replace(answers=self.answers, illegal=self.illegal)

    def to_json(self) -> Json:
        return {"model": self._model.name, "tokens_left": self.tokens_left}

    def read(self, asked: object, moment: Any) -> list[Message] | str:
        """The messages for `ask`, or else why they cannot be sent."""
        try:
            listed = [{"role": "user", "content": asked}] if isinstance(asked, str) else asked
            messages: list[Message] = msgspec.convert(listed, _Messages)
            needed = likely_tokens(*(each.content for each in messages))
        except (ValueError, RecursionError) as error:
            return f"This cannot be sent: {error!s:.200}. {_WHAT_TO_ASK}"
        if self._made[moment] >= MAX_CALLS_A_MOVE:
            return f"A bot may ask {MAX_CALLS_A_MOVE} times for one move, and has done so."
        if needed >= self.tokens_left:
            return (
                f"This prompt has about {needed:,} tokens, and only {self.tokens_left:,} are left "
                f"of this game's budget of {self._budget:,}."
            )
        return messages

    def ask(self, messages: list[Message], moment: Any) -> Completion:
        """Raises Unavailable."""
        digest = hashlib.sha256(msgspec.json.encode(messages)).hexdigest()[:12]
        call = f"{self.seat}-{moment}-{self._made[moment]}-{digest}"
        self._made[moment] += 1
        room = self.tokens_left - likely_tokens(*(each.content for each in messages))
        reply = self._source.complete(call, messages, min(self._model.reply_tokens, room))
        # A refused prompt has its price too, or it could fill the log without end.
        reply = msgspec.structs.replace(reply, tokens=reply.tokens or self.tokens_left - room)
        spent = Usage(0, reply.tokens, reply.dollars, reply.seconds)
        self._spent = Usage.total([self._spent, spent])
        self.calls.append(
            (moment, self._transcriber.write(call, messages, reply, self._spent.tokens))
        )
        return reply


def reply_message(reply: Completion, tokens_left: int) -> Json:
    said = (
        {"error": reply.error} if reply.error else {"text": reply.text, "cut_off": reply.is_cut_off}
    )
    return {"type": "reply", **said, "tokens_left": tokens_left}
