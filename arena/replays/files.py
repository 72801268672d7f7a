"""Replays as bytes: plain or gzipped, perhaps saved again by an editor, perhaps hostile."""

import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from arena.players.logs import Log, as_text
from arena.replays.format import InvalidReplay
from arena.replays.replay import Replay
from hegemon_kit.playthrough import MAX_ACTION_DEPTH, nests_deeper
from hegemon_kit.rounds import LARGE_ACTION_BYTES

MAX_REPLAY_MIB = 512
MAX_MOVES_MIB = 250
"""Of one game's large actions. A referee's record may take as much again."""
_MAX_BYTES = MAX_REPLAY_MIB * 1024 * 1024
# Once parsed, `[],` takes twenty times the room, so size alone is a poor bound on memory.
_MAX_VALUES = 250_000
_MAX_MOVES = 1_000_000
_MAX_DEPTH = 2 * MAX_ACTION_DEPTH
_TOO_DEEP = "its brackets nest far deeper than any replay's"
_TOO_MANY = "it holds far more values, or they nest far deeper, than any replay's"


class _LargeFile(msgspec.Struct):
    moves: list["_LargeMove"]
    format: msgspec.Raw = msgspec.Raw(b"null")
    version: msgspec.Raw = msgspec.Raw(b"null")
    game: msgspec.Raw = msgspec.Raw(b"null")
    players: msgspec.Raw = msgspec.Raw(b"null")
    setup: msgspec.Raw = msgspec.Raw(b"null")
    result: msgspec.Raw = msgspec.Raw(b"null")
    forfeits: msgspec.Raw = msgspec.Raw(b"null")
    clock: msgspec.Raw = msgspec.Raw(b"null")
    record: msgspec.Raw = msgspec.Raw(b"null")


class _LargeMove(msgspec.Struct):
    seat: int
    action: msgspec.Raw
    ms: int | float | None = None
    bank_ms: int | float | None = None
    default: str | None = None


class ReplayFolder:
    """Numbered replays, each beside its seats' logs: 0001.json, 0001.seat0.log and so on."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder

    def save(self, number: int, replay: Replay, logs: Sequence[Log]) -> None:
        for seat, log in enumerate(logs):
            (self._folder / f"{number:04}.seat{seat}.log").write_bytes(as_text(log).encode())
        # Renamed into place, so that Ctrl-C leaves no half of a replay.
        unfinished = self._folder / f".{number:04}.part"
        unfinished.write_bytes(dump_replay(replay))
        unfinished.replace(self._folder / f"{number:04}.json")


def dump_replay(replay: Replay) -> bytes:
    return msgspec.json.encode(replay.to_json()) + b"\n"


def is_log(path: Path) -> bool:
    return bool(re.search(r"\.seat\d\.log\Z", path.name))


def read_replay(path: Path, game: str | None = None) -> Replay:
    if is_log(path):
        raise InvalidReplay("this is a bot's log; name the .json file beside it")
    try:
        with path.open("rb") as file:
            return load_replay(file.read(_MAX_BYTES + 1), game)
    except OSError as error:
        raise InvalidReplay(f"cannot be read: {error.strerror}") from None


def load_replay(content: bytes, game: str | None = None) -> Replay:
    """Raises InvalidReplay, and nothing else, whatever the bytes.

    `game` is the folder of its rules, unless they are bundled.
    """
    _check_size(content)
    if content.startswith(b"\x1f\x8b"):
        content = _gunzip(content)
    if content.startswith(b"PK"):
        raise InvalidReplay("this is a zip file; unpack it, and name a replay that is in it")
    if not content or content.isspace():
        raise InvalidReplay("the file is empty; download or write the replay again")
    try:
        if (encoding := json.detect_encoding(content)) != "utf-8":
            content = content.decode(encoding).encode()
        data = _parsed(content) if _values_in(content) <= _MAX_VALUES else _parsed_in_parts(content)
    except UnicodeError:
        raise InvalidReplay("this is not UTF-8 text; save it as UTF-8") from None
    except msgspec.DecodeError as error:
        raise InvalidReplay(f"this is not JSON, or it is cut off: {error}") from None
    except RecursionError:
        raise InvalidReplay(_TOO_DEEP) from None
    return replace(Replay.from_json(data), source=game)


def _values_in(content: bytes) -> int:
    return sum(map(content.count, b"[{,"))


def _parsed(content: bytes) -> Any:
    if len(content) > _MAX_VALUES and _values_in(content) > _MAX_VALUES:
        raise InvalidReplay(_TOO_MANY)
    if nests_deeper(data := msgspec.json.decode(content.decode()), _MAX_DEPTH):
        raise InvalidReplay(_TOO_DEEP)
    return data


def _parsed_in_parts(content: bytes) -> Any:
    """Of a big game, whose large actions stay text."""
    if content.count(b'"seat"') > _MAX_MOVES:
        raise InvalidReplay(_TOO_MANY)
    try:
        parts = msgspec.structs.asdict(msgspec.json.decode(content, type=_LargeFile))
    except msgspec.ValidationError:
        raise InvalidReplay(_TOO_MANY) from None
    moves = list(map(msgspec.structs.asdict, parts.pop("moves")))
    for move in moves:
        action = _parsed(text := bytes(move["action"]))
        if len(text) <= LARGE_ACTION_BYTES:
            move["action"] = action
    return {key: _parsed(bytes(part)) for key, part in parts.items()} | {"moves": moves}


def _check_size(content: bytes) -> None:
    if len(content) > _MAX_BYTES:
        raise InvalidReplay(f"it holds over {MAX_REPLAY_MIB} MiB, far more than any replay")


def _gunzip(content: bytes) -> bytes:
    stream = zlib.decompressobj(wbits=zlib.MAX_WBITS | 16)
    try:
        plain = stream.decompress(content, _MAX_BYTES + 1)
    except zlib.error:
        raise InvalidReplay("the gzip data is damaged; download it again") from None
    _check_size(plain)
    if not stream.eof:
        raise InvalidReplay("the gzip data is cut off; download it again")
    return plain
