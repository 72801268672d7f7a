"""The process that runs one folder's Python, and the objects that live in it.

It serves many games at once, and one after another. Each object keeps the calls that made it what
it is. So when one game ends the process, the others go on in a new one.
"""

import json
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any
from weakref import WeakSet

import msgspec

from arena.text import printable
from hegemon_kit.rules import GameError

from . import inside, program, watchdog
from .files import FOLDERS, files_to_run, packages_of
from .lines import SILENCE, Delays, Lines, NoLine

MAX_MIB = 50
_MAX_ANSWER_MIB = 256
_START_SECONDS = 30
_PATIENCE_SECONDS, _IDLE_SECONDS = 0.5, 60
_OBJECTS_IN_A_LIFE = 1000  # so that a slow leak never matters
_SHOWN_LOG_BYTES = 2**16
_NOT_FOUND = ("FileNotFoundError", "ModuleNotFoundError")
_WHAT_IT_HAS = (
    f"A game has only the files beside game.py and in {', '.join(FOLDERS[1:3])}, and the packages "
    "in its requirements.txt."
)

elsewhere: Callable[[str, str, Sequence[Any]], Any] | None = None
"""Set in a process with no sandbox. It is given a folder, a function's name and its arguments."""

_encode = msgspec.json.Encoder().encode
_handles = count(1)
_running: WeakSet["RulesProcess"] = WeakSet()


class RulesProcess:
    """It starts when it is needed, and ends when it is not. Any thread may call it."""

    def __init__(
        self, folder: str, files: Mapping[str, Path] | None = None, hash_seed: int | None = None
    ) -> None:
        self.folder, self._files, self._hash_seed = folder, files, hash_seed
        self._lock, self._opening = threading.Lock(), b""
        self._lines: Lines | None = None
        self._present: set[int] = set()
        self.dropped: list[int] = []
        self._made = self._log_shown = 0
        self._last_used = 0.0

    def run(self, function: Any, *arguments: Any, returns: Any = Any, seconds: float = 0) -> Any:
        """Of a function in a shipped module, which is given the game's class first."""
        name = function if isinstance(function, str) else name_of(function)
        if elsewhere:
            return _checked(_encode(elsewhere(self.folder, name, arguments)), returns)
        return self.call(None, name, arguments, returns, seconds)

    def call(
        self, remote: "Remote | None", name: str, arguments: Any, returns: Any, seconds: float = 0
    ) -> Any:
        """Raises what the game raised: GameError, IllegalAction or InvalidSetup."""
        if elsewhere and remote:
            raise RuntimeError(f"Only a worker may play the game in {self.folder}.")
        # A class is also asked in transactions, whose connection must stay with their core.
        with Delays() as step_aside:
            on_delay: Callable[[], object] = step_aside if remote else lambda: None
            if not self._lock.acquire(timeout=_PATIENCE_SECONDS):
                on_delay()
                self._lock.acquire()
            try:
                if remote and remote.handle not in self._present:
                    self._make_room()
                    for earlier in remote.log:
                        self._exchange(remote.handle, *earlier, on_delay)
                    self._present.add(remote.handle)
                handle = remote.handle if remote else 0
                answer = self._exchange(handle, name, arguments, seconds, on_delay)
            finally:
                self._last_used = time.monotonic()
                self._lock.release()
        return _checked(answer, returns)

    @property
    def is_running(self) -> bool:
        return self._lines is not None

    def close(self) -> None:
        lines, self._lines, self._made = self._lines, None, 0
        self._present.clear()
        if lines:
            lines.close()

    def forget_files(self) -> None:
        with self._lock:
            self.close()
            self._opening = b""

    def close_if_idle(self) -> None:
        if self._lock.acquire(blocking=False):
            if time.monotonic() > self._last_used + _IDLE_SECONDS:
                self.close()
            self._lock.release()

    def _make_room(self) -> None:
        self._made += 1
        if self._made > _OBJECTS_IN_A_LIFE:
            self.close()

    def _exchange(
        self, handle: int, name: str, arguments: Any, seconds: float, on_delay: Callable[[], object]
    ) -> memoryview:
        dropped = [self.dropped.pop() for _ in range(len(self.dropped))]
        self._present.difference_update(dropped)
        message = _encode((handle, name, arguments, dropped)) + b"\n"
        # Its own watchdog comes first, and can name the line.
        seconds += 1.5 * watchdog.HANG_SECONDS
        if self._lines is None:
            message, seconds = self._start() + message, seconds + _START_SECONDS
        lines = self._lines
        assert lines
        try:
            answer = lines.exchange(message, seconds, on_delay)
        except NoLine as error:
            self.close()
            hang = f"{watchdog.HANG} {watchdog.HANG_SECONDS:g} s"
            cause = hang if SILENCE in str(error) else f"it {error}"
            raise GameError(f"{cause}.{lines.log}") from None
        except BaseException:  # its answer must not be taken for the next one
            self.close()
            raise
        if answer[0] == ord("v"):
            return memoryview(answer)[1:]
        kind, text = inside.ERRORS.get(answer[:1], GameError), _checked(answer[1:], str)
        raise kind(self.explained(text))

    def explained(self, error: str) -> str:
        """An error from the sandbox, as the game's author should read it."""
        advice = f"\n{_WHAT_IT_HAS}" * any(name in error for name in _NOT_FOUND)
        return error.replace(inside.FOLDER, self.folder) + advice

    def _start(self) -> bytes:
        """Returns what it must be sent first: the files as they were at its first start."""
        if not self._opening:
            self._packages = packages_of(Path(self.folder))
            self._opening = _packed(self._files or files_to_run(Path(self.folder)))
        process = program.start(self._packages, self._hash_seed)
        self._lines, self._log_shown = Lines(process, _MAX_ANSWER_MIB, self._show_log), 0
        _running.add(self)
        _close_idle_ones()
        return b"[%f,%s" % (watchdog.HANG_SECONDS, self._opening)

    def _show_log(self, output: bytes) -> None:
        """Its author may be looking for what it prints."""
        if self._log_shown < _SHOWN_LOG_BYTES:
            self._log_shown += len(output)
            sys.stderr.write(printable(output.decode(errors="replace")))


@cache
def process_for(folder: str) -> RulesProcess:
    return RulesProcess(folder)


class Remote:
    """An object in the process, of a class in a shipped module."""

    def __init__(self, process: RulesProcess, log: Sequence[tuple[str, Any, float]] = ()) -> None:
        self._process, self.handle, self.log = process, next(_handles), list(log)
        self._hung: dict[str, str] = {}

    def make(self, kind: type, *arguments: Any, returns: Any) -> Any:
        """Returns the new object's `state`."""
        return self.change(name_of(kind), *arguments, returns=returns)

    def ask(self, method: str, *arguments: Any, returns: Any = Any, seconds: float = 0) -> Any:
        if method in self._hung:  # or a viewer would wait as long for every picture
            raise GameError(self._hung[method])
        try:
            return self._process.call(self, method, arguments, returns, seconds)
        except GameError as error:
            if watchdog.HANG in str(error) or not self._process.is_running:
                self._hung[method] = str(error)
            raise

    def change(self, method: str, *arguments: Any, returns: Any = Any, seconds: float = 0) -> Any:
        answer = self._process.call(self, method, arguments, returns, seconds)
        self.log.append((method, arguments, seconds))
        return answer

    def copy(self) -> "Remote":
        return Remote(self._process, self.log)

    def __del__(self) -> None:
        self._process.dropped.append(self.handle)


def name_of(thing: Any) -> str:
    return f"{thing.__module__}.{thing.__name__}"


@cache
def _decoder(kind: Any) -> Callable[[Any], Any]:
    return msgspec.json.Decoder(kind, strict=False).decode


def _checked(answer: bytes | memoryview, kind: Any) -> Any:
    """Nothing that comes from the game is trusted."""
    try:
        return _decoder(kind)(answer)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise GameError(f"it gave a value of the wrong kind: {error}.") from None


def _packed(files: Mapping[str, Path]) -> bytes:
    """The rest of the first line, and then the files."""
    try:
        sizes = {name: path.stat().st_size for name, path in files.items()}
        if sum(sizes.values()) > MAX_MIB * 2**20:
            raise GameError(
                f"A game's files may take {MAX_MIB} MiB. Move out of its folder what it does not "
                f"need. The largest file is {max(sizes, key=sizes.__getitem__)}."
            )
        contents = {name: path.read_bytes() for name, path in files.items()}
        rows = [(name, len(contents[name]), files[name].stat().st_mode & 0o755) for name in files]
    except OSError as error:
        raise GameError(f"{error.filename} cannot be read: {error.strerror}.") from None
    return b"".join([json.dumps(rows).encode(), b"]\n", *contents.values()])


@cache
def _close_idle_ones() -> None:
    def keep_looking() -> None:
        while True:
            time.sleep(_IDLE_SECONDS / 4)
            for process in list(_running):
                process.close_if_idle()

    threading.Thread(target=keep_looking, name="idle games", daemon=True).start()
