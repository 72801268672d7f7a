"""Bot protocol 1: messages as lines, and what counts as a bot's answer."""

import json

import msgspec

from hegemon_kit.rules import GameError, Json

READY_SECONDS = 10.0
FAREWELL_SECONDS = 0.25
MAX_LINE_BYTES = 64 * 1024
MAX_ASK_BYTES = 2**20  # for a line of a bot that has a model
MAX_GAME_BYTES = 32 * 2**20  # of a bot that its referee starts, whose lines we do not read


def encode(message: Json) -> bytes:
    try:
        return msgspec.json.encode(message) + b"\n"
    except (TypeError, ValueError, RecursionError) as error:
        raise GameError(f"The game made a view or an action that is not JSON: {error}.") from None


def as_read(message: Json) -> Json:
    """A copy as a bot gets it. A view may be encoded already, or change as its game goes on."""
    plain: Json = msgspec.json.decode(encode(message))
    return plain


def parse_reply(line: bytes, awaited: str) -> Json | None:
    """The object on this line if it has the awaited key; None if the line is stray output."""
    reply = parse_object(line)
    return reply if reply and awaited in reply else None


def parse_object(line: bytes) -> Json | None:
    if b"{" not in line:
        return None
    try:
        try:
            reply = msgspec.json.decode(line)
        except msgspec.DecodeError:  # a NaN beside its action, as Python writes it, should count
            reply = json.loads(line.decode().lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return reply if isinstance(reply, dict) else None


class Ask(dict[str, object]):
    """A line that asks the bot's model, and so is not yet its answer."""


def parse_ask(line: bytes) -> Ask | None:
    found = parse_reply(line, "ask") if b'"ask"' in line else None
    return Ask(found) if found and found.keys().isdisjoint(("action", "ready")) else None
