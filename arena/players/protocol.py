"""Bot protocol 1: the messages to a bot, and what counts as its answer."""

import json
from dataclasses import dataclass
from typing import Any

import msgspec

from hegemon_kit.chance import Chance
from hegemon_kit.game import DEFAULT_BANK_MS, DEFAULT_MOVE_MS, Game, GameError, Json

VERSION = 1
READY_SECONDS = 10.0
FAREWELL_SECONDS = 0.25
MAX_LINE_BYTES = 64 * 1024
_read_value = json.JSONDecoder().raw_decode


@dataclass(frozen=True)
class Clock:
    move_ms: int = DEFAULT_MOVE_MS
    bank_ms: int = DEFAULT_BANK_MS

    def to_json(self) -> Json:
        return {"move_ms": self.move_ms, "bank_ms": self.bank_ms}


class _Renumbered(dict[str, Any]):
    """A `decide` whose id does not tell how many moves the others have made."""

    move: int


def move_of(message: Json) -> Any:
    """The number in the replay of the move that a message asks for, or None."""
    return message.move if type(message) is _Renumbered else message.get("id")


class Messages:
    """Makes one seat's messages, telling it each event once."""

    def __init__(self, game: Game, seat: int) -> None:
        self._game = game
        self._seat = seat
        self._told = self._bot_seed = 0

    def start(self, bot_seed: int, clock: Clock) -> Json:
        self._bot_seed = bot_seed
        return {
            "type": "start",
            "protocol": VERSION,
            "game": self._game.name,
            "seat": self._seat,
            "players": self._game.players,
            "bot_seed": bot_seed,
            "rules": self._game.rules(),
            "clock": clock.to_json(),
            **self._game.public_setup(),
        }

    def decide(self, move: int, bank_ms: float) -> Json:
        message: Json = {
            "type": "decide",
            "id": move,
            "view": self._game.view(self._seat),
            "events": self._news(),
            "legal": self._game.legal_for(self._seat),
            "bank_ms": bank_ms,
        }
        if self._game.secret_move_count:
            own = sum(event["seat"] == self._seat for event in self._game.events(self._seat))
            message = _Renumbered(message, id=own)
            message.move = move
        if message["legal"] is None:
            chance = Chance(b"example %d %d" % (self._bot_seed, message["id"]))  # repeatable
            message["example"] = self._game.example(self._seat, chance)
        return message

    def end(self) -> Json:
        assert self._game.result is not None
        return {"type": "end", "events": self._news(), "result": self._game.result.to_json()}

    def _news(self) -> list[Json]:
        events = self._game.events(self._seat, self._told)
        self._told = self._game.event_count()
        return events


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
