"""Bot protocol 1: the messages to a bot, and what counts as its answer."""

import json
from dataclasses import dataclass

import msgspec

from engine.game import Game, Json

VERSION = 1
READY_SECONDS = 10.0
FAREWELL_SECONDS = 0.25
MAX_LINE_BYTES = 64 * 1024


@dataclass(frozen=True)
class Clock:
    move_ms: int = 100
    bank_ms: int = 5000

    def to_json(self) -> Json:
        return {"move_ms": self.move_ms, "bank_ms": self.bank_ms}


class Messages:
    """Makes one seat's messages, telling it each event once."""

    def __init__(self, game: Game, seat: int) -> None:
        self._game = game
        self._seat = seat
        self._told = 0

    def start(self, bot_seed: int, clock: Clock) -> Json:
        return {
            "type": "start",
            "protocol": VERSION,
            "game": self._game.name,
            "seat": self._seat,
            "players": self._game.players,
            "bot_seed": bot_seed,
            "rules": self._game.rules(),
            "clock": clock.to_json(),
        }

    def decide(self, move: int, bank_ms: float) -> Json:
        return {
            "type": "decide",
            "id": move,
            "view": self._game.view(self._seat),
            "events": self._news(),
            "legal": self._game.legal(),
            "bank_ms": bank_ms,
        }

    def end(self) -> Json:
        assert self._game.result is not None
        return {"type": "end", "events": self._news(), "result": self._game.result.to_json()}

    def _news(self) -> list[Json]:
        events = self._game.events(self._seat, self._told)
        self._told = len(self._game.history)
        return events


def encode(message: Json) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def parse_reply(line: bytes, awaited: str) -> Json | None:
    """The object on this line if it has the awaited key; None if the line is stray output."""
    if b"{" not in line:
        return None
    try:
        # Not msgspec: a reply with a NaN beside its action, as Python writes it, should count.
        reply = json.loads(line.decode().lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return reply if isinstance(reply, dict) and awaited in reply else None
