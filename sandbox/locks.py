"""Keeps processes that share a cache from doing one piece of work twice."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def exclusive(cache: Path, name: str) -> Iterator[None]:
    """The kernel frees the lock if its holder dies."""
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


def _was_removed(descriptor: int) -> bool:
    return os.fstat(descriptor).st_nlink == 0
