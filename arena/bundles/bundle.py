"""What unpacking is given, and what it returns."""

from dataclasses import dataclass, field
from pathlib import Path

from sandbox.interface import Source

MIB = 1024 * 1024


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
