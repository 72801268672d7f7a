"""Bot protocol 1: messages as lines, and what counts as a bot's answer."""

import json

import msgspec

from hegemon_kit.rules import GameError, Json

READY_SECONDS = 10.0
FAREWELL_SECONDS = 0.25
MAX_LINE_BYTES = 64 * 1024
MAX_GAME_BYTES = 32 * 2**20  # of a bot that its referee starts, whose lines we do not read
_read_value = json.JSONDecoder().raw_decode


def encode(message: Json) -> bytes:
    try:
        return msgspec.json.encode(message) + b"\n"
    except (TypeError, ValueError, RecursionError) as error:
        raise GameError(f"The game made a view or an action that is not JSON: {error}.") from None


def parse_reply(line: bytes, awaited: str) -> Json | None:
    """The object on this line if it has the awaited key; None if the line is stray output."""
    if b"{" not in line:
        return None
    try:
        # Not msgspec: a reply with a NaN beside its action, as Python writes it, should count.
        text = line.decode().lstrip("\ufeff").strip(" \t\r\n")
        reply, end = _read_value(text)
    except (ValueError, RecursionError):
        return None
    return reply if end == len(text) and isinstance(reply, dict) and awaited in reply else None
