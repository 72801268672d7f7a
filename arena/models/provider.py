"""One attempt at one call of OpenAI's chat completions. No key leaves this module."""

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec

from arena.text import printable, shorten

from .catalog import MOST_TOKENS, SECONDS, Model, number

if TYPE_CHECKING:
    from openai import OpenAI

TOO_LATE = 504
"""The status of a call that has run out of time, here or at a gateway."""
_MAX_RESPONSE_BYTES = 4 * 2**20
_LONGEST_RETRY_AFTER = 86_400
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")
_BYTES_A_TOKEN = 4
_Count = Annotated[int, msgspec.Meta(ge=0, le=MOST_TOKENS)]


class Message(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Only text, so that a bot cannot have the provider fetch a picture or call a tool."""

    role: Literal["system", "user", "assistant"]
    content: str


class Completion(msgspec.Struct, frozen=True):
    text: str = ""
    reasoning: str = ""
    is_cut_off: bool = False
    tokens: int = 0
    dollars: float = 0
    seconds: float = 0
    error: str = ""
    """Why there is no text. The bot is told."""


class Failure(Exception):
    """The text follows the model's name."""

    def __init__(
        self, text: str, status: int = 0, retry_after: float = 0, *, may_be_billed: bool = False
    ) -> None:
        super().__init__(text)
        self.status, self.retry_after, self.may_be_billed = status, retry_after, may_be_billed


class _Said(msgspec.Struct):
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None


class _Choice(msgspec.Struct):
    message: _Said
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: _Count | None = None
    completion_tokens: _Count | None = None
    total_tokens: _Count | None = None


class _Response(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]
    usage: _Usage | None = None


def likely_tokens(*texts: str) -> int:
    return sum(len(text.encode()) // _BYTES_A_TOKEN + 1 for text in texts)


class Provider:
    def __init__(self, model: Model) -> None:
        """The first one in a process computes for about a second."""
        self._model, self._client = model, _client(model.url, model.key)
        self._limit_field = "max_tokens"

    def complete(self, messages: list[Message], most_tokens: int) -> Completion:
        """Raises Failure."""
        model, started = self._model, time.monotonic()
        body = {"model": model.id, "messages": msgspec.to_builtins(messages), **model.request}
        try:
            content = self._post(body | {self._limit_field: most_tokens})
        except Failure as failure:
            # OpenAI's newer models take only this field, which some other servers ignore.
            if self._limit_field != "max_tokens" or "max_completion_tokens" not in str(failure):
                raise
            self._limit_field = "max_completion_tokens"
            return self.complete(messages, most_tokens)
        try:
            response = msgspec.json.decode(content, type=_Response)
        except (ValueError, RecursionError):
            text = self._quoted(content.decode(errors="replace"))
            raise Failure(f"sent no chat completion, but: {text}", may_be_billed=True) from None
        choice, usage = response.choices[0], response.usage or _Usage()
        if choice.finish_reason in _BROKEN_OFF:
            raise Failure(f"broke its reply off: {choice.finish_reason}", may_be_billed=True)

        said = choice.message
        thought, _, text = (said.content or "").rpartition("</think>")
        reasoning = said.reasoning_content or said.reasoning or thought.replace("<think>", "", 1)
        read = usage.prompt_tokens or likely_tokens(*(each.content for each in messages))
        written = usage.completion_tokens or likely_tokens(text, reasoning)
        written = max(written, (usage.total_tokens or 0) - read)  # some leave reasoning out
        return Completion(
            self._without_key(text),
            self._without_key(reasoning),
            choice.finish_reason == "length",
            read + written,
            model.dollars(read, written),
            time.monotonic() - started,
        )

    def _post(self, body: dict[str, Any]) -> bytes:
        import openai

        seconds, content = number(SECONDS), bytearray()
        deadline = time.monotonic() + seconds
        text = f"gave no whole reply within {seconds} s ({SECONDS})"
        late = Failure(text, TOO_LATE, may_be_billed=True)
        create = self._client.chat.completions.with_streaming_response.create
        try:
            with create(model="", messages=[], extra_body=body, timeout=seconds) as response:
                # Piece by piece, or a reply that trickles in would never time out.
                for piece in response.iter_bytes():
                    content += piece
                    if time.monotonic() > deadline:
                        raise late
                    if len(content) > _MAX_RESPONSE_BYTES:
                        raise Failure("sent a reply of over 4 MiB", may_be_billed=True)
        except Failure:
            raise
        except openai.APIStatusError as error:
            detail = error.body.get("message") if isinstance(error.body, dict) else None
            text = f"answered with status {error.status_code}"
            if error.status_code == 401:  # whose text often quotes a part of the key
                text += f". Check the key in {self._model.key_variable or 'its `key_variable`'}"
            else:
                text += f": {self._quoted(str(detail or error.body))}"
            raise Failure(text, error.status_code, _retry_after(error.response.headers)) from None
        except Exception as error:  # each HTTP library under the client has errors of its own
            if time.monotonic() > deadline:
                raise late from None
            cause = error.__cause__ or error
            is_unsent = type(cause).__name__ in ("ConnectError", "LocalProtocolError")
            text = "cannot be reached" if is_unsent else "dropped the connection"
            detail = f": {self._quoted(str(cause))}" * (type(cause).__name__ == "ConnectError")
            raise Failure(text + detail, may_be_billed=not is_unsent) from None
        return bytes(content)

    def _quoted(self, text: str) -> str:
        return printable(shorten(" ".join(self._without_key(text).split()), 400)).rstrip(".")

    def _without_key(self, text: str) -> str:
        """A short word, for a server that needs no key, is no secret, and may be a move."""
        key = self._model.key
        return text.replace(key, "[key]") if len(key) >= 8 else text


@cache
def _client(url: str, key: str) -> "OpenAI":
    import openai  # only now, as it is an extra

    client = openai.OpenAI(
        base_url=url,
        api_key=key or "none",  # or it would send OPENAI_API_KEY to this endpoint
        max_retries=0,  # Each attempt is counted, and all games must heed one Retry-After.
        http_client=openai.DefaultHttpxClient(follow_redirects=False),
    )
    _ = client.chat.completions.with_streaming_response  # which imports much more
    return client


def _retry_after(headers: Any) -> float:
    text, seconds = headers.get("retry-after", "").strip(), 0.0
    with suppress(ValueError, OverflowError):
        is_number = text.replace(".", "", 1).isdigit()
        seconds = (
            float(text) if is_number else parsedate_to_datetime(text).timestamp() - time.time()
        )
    return min(max(seconds, 0), _LONGEST_RETRY_AFTER)
