"""The folder in which processes share builds and packages: its locks, and what it forgets."""

import contextlib
import fcntl
import os
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path

_KEEP_SECONDS = 30 * 24 * 3600


@contextlib.contextmanager
def exclusive(cache: Path, name: str) -> Iterator[None]:
    """Keeps work from being done twice. The kernel frees the lock if its holder dies."""
    path = cache / "locks" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    while True:
        with path.open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if _was_removed(file.fileno()):
                continue
            try:
                yield
                return
            finally:
                path.unlink(missing_ok=True)


def mark_used(folder: Path) -> None:
    os.utime(folder)


def store_in(cache: Path) -> Path:
    return cache.absolute() / "builds"


def forget_unused(store: Path, seconds: Callable[[str], float | None] = lambda _: None) -> None:
    """`seconds` can give a folder, by its name, less time than the usual month."""
    for folder in store.glob("*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > (seconds(folder.name) or _KEEP_SECONDS):
                # Renamed first, so that half a build is never taken for a whole one.
                shutil.rmtree(folder.rename(store / f"unused-{os.urandom(8).hex()}"))


def _was_removed(descriptor: int) -> bool:
    return os.fstat(descriptor).st_nlink == 0
