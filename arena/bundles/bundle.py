"""What unpacking is given, and what it returns or raises."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from arena.text import printable
from sandbox.interface import Source

MIB = 1024 * 1024
LONGEST_NAME_SHOWN = 100
NAMES_SHOWN = 8


@dataclass(frozen=True)
class BundleLimits:
    upload_mib: int = 50
    unpacked_mib: int = 200
    files: int = 5000


@dataclass(frozen=True)
class Bundle:
    """A cleaned bot. `entry` is a POSIX path inside `folder`."""

    folder: Path
    runtime: str
    entry: str
    digest: str
    notes: tuple[str, ...] = field(default=(), compare=False)
    """Sentences for the author about what was renamed, moved or left out."""

    @property
    def source(self) -> Source:
        return Source(self.folder, self.runtime, self.entry)


class BundleError(Exception):
    """The upload is refused. The text is one line that is safe to print and to store."""

    def __init__(self, message: str) -> None:
        super().__init__(one_line(message))


def one_line(text: str) -> str:
    return printable(text.replace("\n", "\\n").replace("\t", "\\t"))


def quoted(name: str) -> str:
    if len(name) > LONGEST_NAME_SHOWN:
        half = LONGEST_NAME_SHOWN // 2
        name = f"{name[:half]}...{name[-half:]}"
    return f'"{one_line(name)}"'


def listed(names: Iterable[str]) -> str:
    """The first few names, those nearest the top first."""
    ordered = sorted(set(names), key=lambda name: (name.rstrip("/").count("/"), name))
    shown = ", ".join(map(quoted, ordered[:NAMES_SHOWN]))
    hidden = len(ordered) - NAMES_SHOWN
    return f"{shown} and {hidden:,} more" if hidden > 0 else shown
