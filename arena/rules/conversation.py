"""What a referee program has said in one game, from its process or from a replay."""

import base64
import zlib
from collections.abc import Callable
from typing import Annotated, Any, TypedDict

import msgspec

from arena.text import printable, shorten
from hegemon_kit.rules import GameError, Json

MAX_MIB = 128
"""Of all that a referee says in one game."""
_MAX_PACKED_MIB = 4  # half of a replay


class _Ask(TypedDict, total=False):
    view: Json
    legal: Annotated[list[Any], msgspec.Meta(min_length=1)] | None
    example: Any
    text: str
    lines: Annotated[int, msgspec.Meta(ge=0)]
    until: str
    picture: str


class _Reply(TypedDict, total=False):
    ask: dict[str, _Ask]
    scores: list[float]
    reason: Annotated[str, msgspec.Meta(max_length=20)]
    standing: list[float]
    faults: dict[str, str]
    picture: str


_decode = msgspec.json.Decoder(_Reply).decode


class Transcript:
    """It gives the recorded replies first. With `ask`, it has the referee say those again."""

    def __init__(
        self,
        record: object = None,
        ask: Callable[[Json], bytes] | None = None,
        *,
        grows: bool = True,
    ) -> None:
        self._lines, self._ask, self._grows = _unpacked(record) if record else [], ask, grows
        self._asked, self._size = 0, sum(map(len, self._lines))

    def reply(self, number: int, message: Json) -> Json | None:
        is_new = number == len(self._lines)
        if self._ask and number == self._asked and (self._grows or not is_new):
            line, self._asked = self._ask(message), number + 1
            if is_new:
                self._add(line)
            elif _parsed(line, number) != _parsed(self._lines[number], number):
                raise GameError(
                    f"message {number + 1} of the referee differs from the recorded one. It must "
                    "follow from the seed, the options and the answers alone, and the game must be "
                    f"the version that was played.\nThen: {_shown(self._lines[number])}\n"
                    f"Now:  {_shown(line)}"
                )
        return _parsed(self._lines[number], number) if number < len(self._lines) else None

    def record(self, replies: int) -> str:
        packed = base64.b64encode(zlib.compress(b"\n".join(self._lines[:replies]), 3))
        if len(packed) > _MAX_PACKED_MIB * 2**20:
            raise GameError(
                f"what the referee said takes over {_MAX_PACKED_MIB} MiB when it is compressed, "
                "which no replay can hold. Make its views or its pictures smaller."
            )
        return packed.decode()

    def _add(self, line: bytes) -> None:
        self._lines.append(line)
        self._size += len(line) + 1
        if self._size > MAX_MIB * 2**20:
            raise GameError(f"the referee has said over {MAX_MIB} MiB in one game.")


def _parsed(line: bytes, number: int) -> Any:
    try:
        return _decode(line)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise GameError(
            f"message {number + 1} of the referee breaks the protocol: {error}. Each line on its "
            f"stdout must be one message, so write anything else to stderr.\nIt was: {_shown(line)}"
        ) from None


def _shown(line: bytes) -> str:
    return printable(shorten(line.decode(errors="replace"), 300))


def _unpacked(record: Any) -> list[bytes]:
    stream = zlib.decompressobj()
    try:
        text = stream.decompress(base64.b64decode(record), MAX_MIB * 2**20)
    except (ValueError, TypeError, zlib.error):
        text = b""
    if not stream.eof:
        raise GameError("the record of what the referee said is damaged, or far too large.")
    return text.split(b"\n") if text else []
