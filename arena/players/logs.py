"""A seat's private log: its stderr and stray output, filed by decision."""

import codecs
import math
import re
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Literal, NamedTuple, cast

from arena.text import printable

MAX_LOG_BYTES = 256 * 1024
# A model's calls come on top of that, and only its budget of tokens limits them.
_MAX_FILE_BYTES = 64 * 2**20
_HEADING = re.compile(r"^--- (?:move ([0-9]{1,9})|(start|end)) ---[ \t]*$\n?", re.MULTILINE)

Moment = int | Literal["start", "end"]
"""A decision's id, or the time before the first or after the last."""


class Passage(NamedTuple):
    moment: Moment
    text: str


Log = Sequence[Passage]


class LogRecorder:
    """Keeps the head and the tail of a stream of any length, in bounded memory."""

    def __init__(self, most: int = MAX_LOG_BYTES) -> None:
        self.moment: Moment = "start"
        self._head: list[tuple[Moment, bytes]] = []
        self._tail: deque[tuple[Moment, bytes]] = deque()
        self._head_room = self._tail_room = most // 2
        self._dropped = 0

    def write(self, output: bytes) -> None:
        head, tail = output[: self._head_room], output[self._head_room :]
        if head:
            self._head.append((self.moment, head))
            self._head_room -= len(head)
        if tail:
            self._tail.append((self.moment, tail))
            self._tail_room -= len(tail)
        while self._tail_room < 0:
            moment, oldest = self._tail.popleft()
            dropped = min(len(oldest), -self._tail_room)
            if dropped < len(oldest):
                self._tail.appendleft((moment, oldest[dropped:]))
            self._tail_room += dropped
            self._dropped += dropped

    def passages(self) -> list[Passage]:
        gap = []
        if self._dropped:
            gap = [(self._tail[0][0], f"\n[{self._dropped:,} bytes left out]\n".encode())]
        return [
            Passage(moment, _decode(output for _, output in writes))
            for moment, writes in groupby([*self._head, *gap, *self._tail], key=itemgetter(0))
        ]


def with_calls(log: Log, calls: Iterable[tuple[Moment, str]]) -> list[Passage]:
    """At each moment, the calls to its model come before what the bot itself wrote."""
    ends = {"start": -1, "end": math.inf}
    every = sorted([*calls, *log], key=lambda each: ends.get(str(each[0]), each[0]))
    return [
        Passage(moment, "".join(text for _, text in texts))
        for moment, texts in groupby(every, key=itemgetter(0))
    ]


def _decode(writes: Iterable[bytes]) -> str:
    # The usual replacement character takes three bytes, which would let a log outgrow its cap.
    return b"".join(writes).decode(errors="replace").replace("\ufffd", "?")


def heading(moment: Moment) -> str:
    return f"move {moment}" if isinstance(moment, int) else moment


def as_text(log: Log) -> str:
    """The log as a file that is safe to print."""
    return "".join(
        f"--- {heading(moment)} ---\n{printable(text).rstrip()}\n" for moment, text in log
    )


def from_text(text: str) -> list[Passage]:
    """Read `as_text` back. Text before any heading counts as written at the start."""
    preamble, *parts = _HEADING.split(text.replace("\r\n", "\n"))
    passages = [Passage("start", preamble)] if preamble.strip() else []
    for move, name, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        passages.append(Passage(int(move) if move else cast(Moment, name), body))
    return passages


def read_log(path: Path) -> list[Passage]:
    """A log file, perhaps saved again by an editor."""
    with path.open("rb") as file:
        content = file.read(_MAX_FILE_BYTES)
        gap = "\n[the rest is left out]\n" if file.read(1) else ""
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return from_text(content.decode("utf-16" if is_utf16 else "utf-8-sig", "replace") + gap)


def log_beside(replay: Path, seat: int) -> Log:
    """Where the commands save it. A tournament keeps it in logs/, next to replays/."""
    name = f"{Path(replay.name.removesuffix('.gz')).stem}.seat{seat}.log"
    folder = replay.absolute().parent
    paths = [folder / name, *[folder.parent / "logs" / name] * (folder.name == "replays")]
    return next((read_log(path) for path in paths if path.is_file()), [])


def last_lines(log: Log, lines: int) -> str:
    return "\n".join("".join(text for _, text in log).rstrip().split("\n")[-lines:])
