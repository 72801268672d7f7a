"""What a referee program has said in one game, from its process or from a replay."""

import base64
import re
import tempfile
import weakref
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, TypedDict

import msgspec

from arena.text import printable, shorten
from hegemon_kit.rules import GameError, Json

MAX_MIB = 1024
"""Of all that a referee says in one game."""
_MAX_PACKED_MIB = 250  # half of a replay
_MIB, _MAX_LINES = 2**20, 1_000_000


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
    announce: str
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
        self._lines, self._ask, self._grows, self._asked = _Lines(), ask, grows, 0
        if record:
            self._lines.unpack(record)

    def reply(self, number: int, message: Json) -> Json | None:
        is_new = number == len(self._lines)
        if self._ask and number == self._asked and (self._grows or not is_new):
            line, self._asked = self._ask(message), number + 1
            if is_new:
                self._lines.add(line)
                return _parsed(line, number)
            if _parsed(line, number) != _parsed(self._lines[number], number):
                raise GameError(
                    f"message {number + 1} of the referee differs from the recorded one. It must "
                    "follow from the seed, the options and the answers alone, and the game must be "
                    f"the version that was played.\nThen: {_shown(self._lines[number])}\n"
                    f"Now:  {_shown(line)}"
                )
        return _parsed(self._lines[number], number) if number < len(self._lines) else None

    def record(self, replies: int) -> str:
        packed = base64.b64encode(self._lines.packed(replies))
        if len(packed) > _MAX_PACKED_MIB * 2**20:
            raise GameError(
                f"what the referee said takes over {_MAX_PACKED_MIB} MiB when it is compressed, "
                "which no replay can hold. Make its views or its pictures smaller."
            )
        return packed.decode()


class _Lines:
    """A big game's would fill the memory, so they go to a temporary file."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(8 * _MIB)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._starts = [0]

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, number: int) -> bytes:
        self._file.seek(start := self._starts[number])
        return self._file.read(self._starts[number + 1] - start - 1)

    def add(self, line: bytes) -> None:
        self._file.seek(end := self._starts[-1])
        self._starts.append(end + self._file.write(line + b"\n"))
        if end > MAX_MIB * _MIB:
            raise GameError(f"the referee has said over {MAX_MIB} MiB in one game.")

    def packed(self, count: int) -> bytes:
        stream = zlib.compressobj(1)
        lines = (b"\n" * bool(number) + self[number] for number in range(min(count, len(self))))
        return b"".join([*map(stream.compress, lines), stream.flush()])

    def unpack(self, record: Any) -> None:
        stream = zlib.decompressobj()
        with suppress(ValueError, TypeError, zlib.error):
            text = stream.decompress(base64.b64decode(record), _MIB)
            while text and self._file.tell() <= MAX_MIB * _MIB and len(self) <= _MAX_LINES:
                start = self._file.tell()
                self._starts += [start + found.end() for found in re.finditer(b"\n", text)]
                self._file.write(text)
                text = stream.decompress(stream.unconsumed_tail, _MIB)
        if not stream.eof:
            raise GameError("the record of what the referee said is damaged, or far too large.")
        if self._file.tell():
            self._file.write(b"\n")
            self._starts.append(self._file.tell())


def _parsed(line: bytes, number: int) -> Json:
    try:
        return dict(_decode(line))
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise GameError(
            f"message {number + 1} of the referee breaks the protocol: {error}. Each line on its "
            f"stdout must be one message, so write anything else to stderr.\nIt was: {_shown(line)}"
        ) from None


def _shown(line: bytes) -> str:
    return printable(shorten(line.decode(errors="replace"), 300))
