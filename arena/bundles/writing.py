"""Writes the cleaned files, and takes their digest on the way."""

import hashlib
import os
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from posixpath import dirname

from .bundle import MIB, BundleLimits
from .languages import suffix_of
from .listing import Files, ListedFile, collision, too_large
from .sources import LARGEST_SOURCE, clean_source, is_script, is_source

READABLE = 0o644
RUNNABLE = 0o755


def write_files(files: Files, runtime: str, into: Path, limits: BundleLimits) -> str:
    digest = hashlib.sha256()
    room = limits.unpacked_mib * MIB
    folders = {""}
    for path, member in sorted(files.items()):
        content = iter(_cleaned(path, member, runtime))
        head = next(content, b"")
        # By content, because run bits are lost on the way and must not change the digest.
        is_program = suffix_of(path) == ".sh" or head.startswith((b"#!", b"\x7fELF"))
        checksum = hashlib.sha256()
        on_disk = os.fsdecode(path.encode())  # UTF-8, whatever the locale
        try:
            _make_folders(into, dirname(on_disk), folders)
            with (into / on_disk).open("xb") as file:
                for chunk in chain([head], content):
                    if (room := room - len(chunk)) < 0:
                        raise too_large(limits, [path])
                    checksum.update(chunk)
                    file.write(chunk)
        except FileExistsError as error:
            raise collision(Path(error.filename).relative_to(into).as_posix()) from error
        (into / on_disk).chmod(RUNNABLE if is_program else READABLE)
        digest.update(path.encode() + b"\0" + checksum.digest())
    return digest.hexdigest()


def _cleaned(path: str, member: ListedFile, runtime: str) -> Iterable[bytes]:
    if member.size <= LARGEST_SOURCE and (
        is_source(path, runtime) or (runtime == "shell" and is_script(path, member.head(8)))
    ):
        return [clean_source(b"".join(member.chunks()))]
    return member.chunks()


def _make_folders(into: Path, folder: str, made: set[str]) -> None:
    if folder not in made:
        _make_folders(into, dirname(folder), made)
        (into / folder).mkdir()
        (into / folder).chmod(RUNNABLE)
        made.add(folder)
