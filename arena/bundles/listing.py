"""The files of an upload, listed and counted before any of them is written."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from arena.encodings import decoded, legacy_encoding

from . import junk
from .bundle import MIB, BundleError, BundleLimits, listed, quoted

LONGEST_PATH = 700  # in bytes; macOS allows 1,024, with the folder that it is unpacked into
LONGEST_NAME = 255
DEEPEST_PATH = 32

# Junk does not count towards the limits. Skipping it takes time, so it has looser ones.
ENTRIES_PER_FILE = 10
LEAST_ALLOWANCE = 1000  # in files, so that a contest's tight limit does not count junk after all

_NOT_A_NAME = re.compile(r"\.?|[A-Za-z]:")  # the root, the current folder or a drive
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f]")
# Files that we or a build tool look for by name. Windows and macOS let any letter case pass.
_SPELLINGS = {
    name.lower(): name
    for name in (
        *("hegemon.toml", "pyproject.toml", "setup.cfg", "__main__.py", "__init__.py"),
        *("package.json", "tsconfig.json", "Cargo.toml", "Cargo.lock", "go.mod", "go.sum"),
        *("go.work", "pom.xml", "build.gradle", "build.gradle.kts", "MANIFEST.MF"),
        "CMakeLists.txt",
    )
}


@dataclass(frozen=True, slots=True)
class ListedFile:
    size: int
    chunks: Callable[[], Iterable[bytes]]
    is_regular: bool = True

    def head(self, size: int) -> bytes:
        data = bytearray()
        for chunk in self.chunks():
            data += chunk
            if len(data) >= size:
                break
        return bytes(data[:size])

    def checksum(self) -> bytes:
        checksum = hashlib.sha256()
        for chunk in self.chunks():
            checksum.update(chunk)
        return checksum.digest()


LINK_OR_DEVICE = ListedFile(0, tuple, is_regular=False)

Files = dict[str, ListedFile]
"""Members by their POSIX paths."""


class Listing:
    """Collects what a reader finds, and stops the reader as soon as it is too much."""

    def __init__(self, limits: BundleLimits) -> None:
        self.limits = limits
        self.left_out: set[str] = set()
        self.allowance = max(limits.files, LEAST_ALLOWANCE)
        self._found: list[tuple[bytes, ListedFile]] = []
        self._entries = 0

    def count_entry(self) -> None:
        self._entries += 1
        if self._entries > ENTRIES_PER_FILE * self.allowance:
            raise self.too_many_files()

    def wants(self, name: bytes) -> bool:
        """Whether the file, or the folder if the name ends in a slash, may be part of a bot."""
        unwanted = junk.by_name(name.decode(errors="replace").replace("\\", "/"))
        if unwanted and len(self.left_out) < self.allowance:
            self.left_out.add(unwanted[-LONGEST_PATH:])
        return not unwanted

    def add(self, name: bytes, member: ListedFile) -> None:
        if len(name) > LONGEST_PATH:
            raise _too_long(name.decode(errors="replace"))
        self._found.append((name, member))
        # Some may yet prove to be junk, by what lies beside them.
        if len(self._found) > 2 * self.allowance:
            raise self.too_many_files()

    def finish(self, western: str) -> Files:
        """Hand over the files listed so far. `western` is the format's usual code page."""
        found, self._found = self._found, []
        names = decode_names([name for name, _ in found], western)
        paths = _respelled([_clean_path(name) for name in names])
        unwanted = junk.by_neighbours(paths, self.allowance)
        self.left_out.update(unwanted.values())
        kept = [
            (path, member)
            for path, (_, member) in zip(paths, found, strict=True)
            if path and path not in unwanted
        ]
        if len(kept) > self.limits.files:
            raise _too_many_files(self.limits, [path for path, _ in kept])
        if sum(member.size for _, member in kept) > self.limits.unpacked_mib * MIB:
            raise too_large(self.limits, [max(kept, key=lambda file: file[1].size)[0]])
        return _without_repeats(kept)

    def too_many_files(self) -> BundleError:
        names = [name.decode(errors="replace") for name, _ in self._found]
        return _too_many_files(self.limits, names, self.left_out)


def too_large(limits: BundleLimits, culprits: Iterable[str]) -> BundleError:
    names = listed(culprits)
    return BundleError(
        f"Unpacked, the upload is larger than the limit of {limits.unpacked_mib} MiB"
        f"{f', with {names}' if names else ''}. Leave out what the bot does not need to play."
    )


def _too_many_files(
    limits: BundleLimits, paths: list[str], left_out: Iterable[str] = ()
) -> BundleError:
    fullest = Counter(path.rpartition("/")[0] + "/" for path in paths if "/" in path)
    names = listed([*(folder for folder, _ in fullest.most_common(3)), *left_out])
    return BundleError(
        f"The upload holds more than the limit of {limits.files:,} files"
        f"{f', with {names}' if names else ''}. Leave out what the bot does not need to play."
    )


def _too_long(path: str) -> BundleError:
    return BundleError(
        f"The path {quoted(path)} is too long. Keep to {LONGEST_NAME} bytes for a name, "
        f"and to {LONGEST_PATH} bytes and {DEEPEST_PATH} levels for a path."
    )


def decode_names(names: list[bytes], western: str) -> list[str]:
    """One guess serves all names that are not UTF-8, so that a folder is not split in two."""
    legacy = legacy_encoding(b"\n".join(n for n in names if decoded(n, "utf-8") is None), western)
    return [decoded(name, "utf-8") or name.decode(legacy, "replace") for name in names]


def _clean_path(name: str) -> str:
    # macOS stores accents apart from their letters; the source that opens the file does not.
    name = unicodedata.normalize("NFC", name)
    parts = [part for part in re.split(r"[/\\]", name) if not _NOT_A_NAME.fullmatch(part)]
    path = "/".join(parts)
    if ".." in parts:
        raise BundleError(
            f"The path {quoted(name)} leads outside the archive. "
            "Pack the bot from inside its own folder."
        )
    if _CONTROL_CHARACTER.search(name):
        raise BundleError(f"The name {quoted(name)} holds a control character. Rename the file.")
    if (
        len(parts) > DEEPEST_PATH
        or len(path.encode()) > LONGEST_PATH
        or any(len(part.encode()) > LONGEST_NAME for part in parts)
    ):
        raise _too_long(path)
    return path


def _respelled(paths: list[str]) -> list[str]:
    taken = set(paths)

    def respelled(path: str) -> str:
        folder, slash, name = path.rpartition("/")
        usual = folder + slash + _SPELLINGS.get(name.lower(), name)
        return path if usual in taken or junk.is_vendored(path) else usual

    return list(map(respelled, paths))


def _without_repeats(found: list[tuple[str, ListedFile]]) -> Files:
    files: Files = {}
    for path, member in found:
        first = files.setdefault(path, member)
        if first is not member and first.checksum() != member.checksum():
            raise collision(path)
    return files


def collision(path: str) -> BundleError:
    return BundleError(
        f"Two different things in the upload would both be named {quoted(path)}. "
        "Remove or rename one, and pack the bot into a new archive."
    )
