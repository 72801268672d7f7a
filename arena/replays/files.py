"""Replays as bytes: plain or gzipped, perhaps saved again by an editor, perhaps hostile."""

import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec

from arena.players.logs import Log, as_text
from arena.replays.format import InvalidReplay
from arena.replays.replay import Replay
from hegemon_kit.rules import IllegalAction

MAX_REPLAY_MIB = 8
_MAX_BYTES = MAX_REPLAY_MIB * 1024 * 1024
# Once parsed, `[],` takes twenty times the room, so size alone is a poor bound on memory.
_MAX_VALUES = 250_000
_MAX_DEPTH = 32
_TOO_DEEP = "its brackets nest far deeper than any replay's"
_strict_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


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


class ActionBudget(NamedTuple):
    """Keeps a bot that writes its own actions from making a replay that nobody could open."""

    players: int
    size: int = 0
    values: int = 0

    def after(self, action: object) -> Self:
        """Raises IllegalAction."""
        try:
            content = _strict_json(action).encode()
        except (ValueError, RecursionError):
            raise IllegalAction("it holds NaN, half a character, or too many brackets") from None
        if _nests_deeper(action, _MAX_DEPTH // 2):
            raise IllegalAction("it holds too many brackets")
        size, values = self.size + len(content), self.values + sum(map(content.count, b"[{,"))
        if size > _MAX_BYTES // 2 // self.players or values > _MAX_VALUES * 3 // 4 // self.players:
            raise IllegalAction("its actions in this game are too large for a replay to hold")
        return self._replace(size=size, values=values)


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
    if not content.strip():
        raise InvalidReplay("the file is empty; download or write the replay again")
    if sum(map(content.count, b"[{,")) > _MAX_VALUES:
        raise InvalidReplay("it holds far more values, or they nest far deeper, than any replay's")
    try:
        data = msgspec.json.decode(content.decode(json.detect_encoding(content)))
    except UnicodeDecodeError:
        raise InvalidReplay("this is not UTF-8 text; save it as UTF-8") from None
    except msgspec.DecodeError as error:
        raise InvalidReplay(f"this is not JSON, or it is cut off: {error}") from None
    except RecursionError:
        raise InvalidReplay(_TOO_DEEP) from None
    if _nests_deeper(data, _MAX_DEPTH):
        raise InvalidReplay(_TOO_DEEP)
    return replace(Replay.from_json(data), source=game)


def _nests_deeper(value: object, levels: int) -> bool:
    layer: list[Any] = [[value]]
    for _ in range(levels + 1):
        inner = chain.from_iterable(one.values() if type(one) is dict else one for one in layer)
        if not (layer := [item for item in inner if type(item) in (dict, list)]):
            return False
    return True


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
