"""Replays as bytes: plain or gzipped, perhaps saved again by an editor, perhaps hostile."""

import json
import math
import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from arena.players.logs import Log, as_text
from arena.replays.replay import InvalidReplay, Replay
from hegemon_kit.game import IllegalAction

MAX_REPLAY_MIB = 8
_MAX_BYTES = MAX_REPLAY_MIB * 1024 * 1024
# Once parsed, `[],` takes twenty times the room, so size alone is a poor bound on memory.
_MAX_VALUES = 250_000
_MAX_DEPTH = 32
_TOO_DEEP = "its brackets nest far deeper than any replay's"
_SURROGATE = re.compile("[\ud800-\udfff]")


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


class ActionBudget:
    """Keeps a bot that writes its own actions from making a replay that nobody could open."""

    def __init__(self, players: int) -> None:
        self._bytes, self._values = _MAX_BYTES // 2 // players, _MAX_VALUES * 3 // 4 // players

    def spend(self, action: object) -> None:
        try:
            _check_writable(action, _MAX_DEPTH // 2)
        except InvalidReplay:
            raise IllegalAction("it holds NaN, half a character, or too many brackets") from None
        content = msgspec.json.encode(action)
        self._bytes -= len(content)
        self._values -= sum(map(content.count, b"[{,"))
        if self._bytes < 0 or self._values < 0:
            raise IllegalAction("its actions in this game are too large for a replay to hold")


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
    replay = Replay.from_json(_parse(content))
    _check_writable(replay.to_json(), _MAX_DEPTH)
    return replace(replay, source=game)


def _parse(content: bytes) -> object:
    try:
        # Given bytes, `json` tells UTF-8 from UTF-16 and skips a byte-order mark.
        return json.loads(content)
    except json.JSONDecodeError as error:
        raise InvalidReplay(
            f"this is not JSON, or it is cut off: line {error.lineno}, column {error.colno}: "
            f"{error.msg}"
        ) from None
    except UnicodeDecodeError:
        raise InvalidReplay("this is not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise InvalidReplay(_TOO_DEEP) from None
    except ValueError:
        raise InvalidReplay("it holds a number far longer than any replay's") from None


def _check_writable(value: object, levels_left: int) -> None:
    """Python's parser lets through things that JSON cannot hold, and that nobody can show."""
    if isinstance(value, dict | list):
        if not levels_left:
            raise InvalidReplay(_TOO_DEEP)
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_writable(item, levels_left - 1)
    elif isinstance(value, float) and not math.isfinite(value):
        raise InvalidReplay(f"it holds {value} for a number; download the replay again")
    elif isinstance(value, str) and _SURROGATE.search(value):
        raise InvalidReplay("it holds half of a Unicode character; download the replay again")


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
