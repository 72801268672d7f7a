"""Replay format 1, as data. Nothing here knows a game's rules."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple, Self

import msgspec

from hegemon_kit.playthrough import Clock, Forfeit, Move, PackedMove
from hegemon_kit.rules import Json

FORMAT = "hegemon-replay"
VERSION = 1
_LONGEST_MS = 2**53


class InvalidReplay(ValueError):
    """This is not a replay, or not one of a game that the rules allow."""


class Participant(NamedTuple):
    name: str
    bot_seed: int | None = None
    packages: list[str] | None = None
    """NAME==VERSION of the Python packages that the bot ran with."""


@dataclass(frozen=True)
class ReplayData:
    game: str
    players: list[Participant]
    setup: Json
    moves: list[Move]
    forfeits: list[Forfeit]
    result: Json
    """Empty while the game goes on."""
    clock: Json | None = None
    source: str | None = field(default=None, compare=False)
    """Where to find the rules, as `find_game` takes it. No file can set this: it names code."""
    record: Json | None = None
    """See `Game.replay_record`."""
    opening: int = 0
    """How many of the first moves came with the deal, and were chosen by no player."""

    @property
    def known_clock(self) -> Clock | None:
        times = [(self.clock or {}).get(key, -1) for key in Clock._fields]
        is_sound = all(type(ms) is int and 0 <= ms < _LONGEST_MS for ms in times)
        return Clock(*times) if is_sound else None

    @property
    def names_by_side(self) -> list[str]:
        """Of a finished game, for a title."""
        sides = self.result.get("sides") or [[seat] for seat in range(len(self.players))]
        return [" + ".join({self.players[seat].name: 0 for seat in seats}) for seats in sides]

    def to_json(self) -> Json:
        """For msgspec: a large action is in it as `msgspec.Raw`."""
        return {
            "format": FORMAT,
            "version": VERSION,
            "game": self.game,
            "players": _objects(self.players),
            **({} if self.clock is None else {"clock": self.clock}),
            "setup": self.setup,
            **({"opening": self.opening} if self.opening else {}),
            "moves": _objects(self.moves),
            "forfeits": _objects(self.forfeits),
            "result": self.result,
            **({} if self.record is None else {"record": self.record}),
        }

    @classmethod
    def from_json(cls, data: object) -> Self:
        """Check the shape only. Unknown keys are ignored."""
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise InvalidReplay(f'this is not a replay: it does not say "format": "{FORMAT}"')
        if type(version := data.get("version")) is int and version != VERSION:
            raise InvalidReplay(
                f"this is replay format {version}, and this Hegemon reads format {VERSION}; "
                "a later release may read it"
            )
        try:
            file = msgspec.convert(data, _File)
        except msgspec.ValidationError as error:
            raise InvalidReplay(f"{error!s:.300}") from None
        if not 0 <= file.opening <= len(file.moves):
            raise InvalidReplay(f"its opening must be 0 to {len(file.moves)} moves")
        row = msgspec.structs.astuple
        return cls(
            file.game,
            [Participant(*row(player)) for player in file.players],
            file.setup,
            [_move(*row(move)) for move in file.moves],
            [Forfeit(*row(out)) for out in file.forfeits or ()],
            file.result,
            file.clock,
            record=file.record,
            opening=file.opening,
        )


def _move(seat: int, action: Any, *rest: Any) -> Move:
    if type(action) is msgspec.Raw:
        return PackedMove(seat, bytes(action).decode(), *rest)
    return Move(seat, action, *rest)


def _objects(rows: list[Participant] | list[Move] | list[Forfeit]) -> list[Json]:
    return [
        {
            key: msgspec.Raw(str(value)) if key == "action" and type(row) is PackedMove else value
            for key, value in zip(row._fields, row, strict=True)
            if value is not None or key == "action"
        }
        for row in rows
    ]


_IN_RANGE = msgspec.Meta(ge=0, le=_LONGEST_MS)
_Milliseconds = Annotated[int, _IN_RANGE] | Annotated[float, _IN_RANGE]
_PIN = r"\A[a-z0-9]+(-[a-z0-9]+)*==(\d+!)?\d+(\.\d+)*(\.?(a|b|rc|post|dev)\d+)*(\+[a-z0-9.]+)?\Z"


class _StoredPlayer(msgspec.Struct):
    name: str
    bot_seed: int | None = None
    packages: list[Annotated[str, msgspec.Meta(pattern=_PIN)]] | None = None


class _Move(msgspec.Struct):
    seat: int
    action: Any
    ms: _Milliseconds | None = None
    bank_ms: _Milliseconds | None = None
    default: Literal["timeout", "illegal"] | None = None


class _Forfeit(msgspec.Struct):
    seat: int
    move: int
    reason: Literal["timeout", "crash", "memory", "illegal", "protocol", "resigned"]


class _File(msgspec.Struct):
    version: int
    game: str
    players: list[_StoredPlayer]
    setup: Json
    moves: list[_Move]
    result: Json
    forfeits: list[_Forfeit] | None = None
    clock: Json | None = None
    record: Json | None = None
    opening: int = 0
