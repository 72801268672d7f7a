"""Sees one call through: from an earlier attempt at its game, or else however long it takes."""

from itertools import count
from typing import Protocol

from arena import cores

from .accounts import Account, Unavailable
from .catalog import Model
from .provider import TOO_LATE, Completion, Failure, Message, Provider
from .traffic import Traffic

_BACK_OFF_SECONDS = (0.5, 1, 2, 4, 8, 16)
_ATTEMPTS_AT_A_DEAD_ADDRESS = 4
_MOST_RETRY_AFTERS = 30
_MOST_TIME_OUTS = 3
_LONGEST_REST_SECONDS = 120
_REFUSALS = (400, 403, 413, 422)
_WORTH_REPEATING = (0, 408, 409, 425, 429, *range(500, 600))
_TOKENS_AROUND_A_MESSAGE = 50
_HARMLESS = [Message("user", "Reply with the one word OK.")]


class Source(Protocol):
    def complete(self, call: str, messages: list[Message], most_tokens: int) -> Completion:
        """`call` is the same in each attempt at a game: "SEAT-MOVE-NUMBER-DIGEST"."""


class Caller:
    """For one seat. Whatever is the provider's fault raises Unavailable."""

    def __init__(self, model: Model, account: Account) -> None:
        self._model, self._account = model, account
        self._provider = Provider(model)
        self._traffic = Traffic(model, account.lock_folder)
        self._has_answered = False

    def complete(self, call: str, messages: list[Message], most_tokens: int) -> Completion:
        if paid := self._account.recall(call):
            return paid
        try:
            return self._insist(call, messages, most_tokens)
        except Failure:
            pass
        # A prompt that is too long looks like an account with no credit, and one that takes too
        # long like an outage. If they counted as the provider's fault, a bot could stop its game.
        try:
            self._insist(f"{call}-test", _HARMLESS, self._model.reply_tokens)
        except Failure as failure:
            raise self._unavailable(failure) from None
        try:
            return self._insist(call, messages, most_tokens)
        except Failure as failure:
            refusal = Completion(error=f"The model takes other prompts, but to this it {failure}.")
        self._account.settle(call, refusal)
        return refusal

    def _insist(self, call: str, messages: list[Message], most_tokens: int) -> Completion:
        """Raises Failure only for what may be the prompt's fault."""
        back_offs, time_outs = iter(_BACK_OFF_SECONDS), 0
        for attempt in count(1):
            if (seconds := self._traffic.seconds_held()) > _LONGEST_REST_SECONDS:
                raise self._unavailable(f"wants no call for the next {seconds:,.0f} s", seconds)
            if seconds:
                cores.rest(seconds)
            try:
                if completion := self._attempt(call, messages, most_tokens):
                    return completion
            except Failure as failure:
                time_outs += failure.status == TOO_LATE
                if failure.status in _REFUSALS or time_outs == _MOST_TIME_OUTS:
                    raise
                if failure.retry_after and attempt <= _MOST_RETRY_AFTERS:
                    continue
                is_dead = not (failure.status or failure.may_be_billed or self._has_answered)
                if (
                    failure.status not in _WORTH_REPEATING
                    or (is_dead and attempt >= _ATTEMPTS_AT_A_DEAD_ADDRESS)
                    or not (seconds := next(back_offs, 0))
                ):
                    raise self._unavailable(failure, failure.retry_after) from None
                cores.rest(seconds)
        raise AssertionError

    def _attempt(self, call: str, messages: list[Message], most_tokens: int) -> Completion | None:
        """None if another game was told to wait, while this one was in the queue."""
        # No token is shorter than a byte.
        read = sum(len(each.content.encode()) + _TOKENS_AROUND_A_MESSAGE for each in messages)
        self._account.reserve(call, self._model.dollars(read, most_tokens))
        completion, may_be_billed = None, False
        try:
            with cores.waiting(), self._traffic.open_call():
                cores.raise_if_stopped()
                if not self._traffic.seconds_held():
                    try:
                        may_be_billed = True
                        completion = self._provider.complete(messages, most_tokens)
                    except Failure as failure:
                        may_be_billed = failure.may_be_billed
                        self._traffic.hold(failure.retry_after)
                        raise
        finally:
            if completion:
                self._has_answered = True
                self._account.settle(call, completion)
            else:
                self._account.release(call, may_be_billed=may_be_billed)
        return completion

    def _unavailable(self, what: object, seconds: float = 0) -> Unavailable:
        name = self._model.name
        return Unavailable(f"The model {name} {what}. No bot is at fault.", name, seconds)
