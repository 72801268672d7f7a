"""A game's folder in the file store, and each machine's unpacked copy of it."""

import hashlib
import secrets
import stat
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from arena.games.files import RECORDED_PACKAGES, game_files
from arena.games.process import MAX_MIB
from arena.rules import publishing
from hegemon.lib.refusals import Refused
from hegemon.lib.storage import UnreadableFile, reading_zip


class GameFiles(NamedTuple):
    files: dict[str, Path]
    digest: str
    rules_digest: str


def read(folder: Path) -> GameFiles:
    """Raises Refused."""
    found = game_files(folder).items()
    files = {name: path for name, path in found if not _is_the_sites_own(path, folder)}
    sizes = {name: path.stat().st_size for name, path in files.items()}
    if sum(sizes.values()) > MAX_MIB * 2**20:
        raise Refused(
            f"A game's files may take {MAX_MIB} MiB. Move what the game does not need out of "
            f"{folder}. The largest file is {max(sizes, key=sizes.__getitem__)}."
        )
    hashes = [(name, hashlib.sha256(path.read_bytes()).hexdigest()) for name, path in files.items()]
    programs = [name for name, path in files.items() if path.stat().st_mode & stat.S_IXUSR]
    rules = [line for line in hashes if publishing.is_rule_file(line[0])]
    return GameFiles(files, _digest([*hashes, *programs]), _digest(rules))


def store(contents: GameFiles) -> str:
    """Returns its name in the file store."""
    name = f"games/{secrets.token_hex(16)}.zip"
    return default_storage.save(name, ContentFile(publishing.pack(contents.files)))


def unpacked(
    name: str | None, digest: str, subject: str, is_old: bool, packages: Sequence[str] | None
) -> Path:
    """It is fetched only once. Raises UnreadableFile."""
    marks = {publishing.OLD_FOLDER_MARK: ""} if is_old else {}
    if packages is not None:
        marks[RECORDED_PACKAGES] = "\n".join(packages)
    folder: Path = settings.DATA / "game-cache" / f"{digest}-{_digest([*marks.items()])[:8]}"
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        try:
            unpack(name, subject, folder, marks)
        except (OSError, UnreadableFile):
            if not folder.is_dir():  # or else another process was quicker
                raise
    return folder


def unpack(name: str | None, subject: str, folder: Path, marks: Mapping[str, str] = {}) -> None:
    with reading_zip(name, subject) as archive:
        publishing.unpack(archive, folder, marks)


def _is_the_sites_own(path: Path, folder: Path) -> bool:
    """The site's data folder, with its secret key, may be inside the game's."""
    data = settings.DATA.resolve()
    if data == folder.resolve():
        raise Refused("The game's folder is also the site's data folder. Give it one of its own.")
    return data.is_relative_to(folder.resolve()) and path.resolve().is_relative_to(data)


def _digest(lines: Sequence[object]) -> str:
    return hashlib.sha256(ascii(lines).encode()).hexdigest()
