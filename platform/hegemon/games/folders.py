"""A game's folder in the file store, and each machine's unpacked copy of it."""

import hashlib
import io
import secrets
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from hegemon.lib.refusals import Refused
from hegemon.lib.storage import reading_zip
from hegemon_kit.folders import rule_files

MAX_MIB = 50
# Anyone can download what is stored, so an organiser's other folders must stay out of it.
SUBFOLDERS = ("data", "bots", "starters")
_BUILD_OUTPUT = {"__pycache__", "node_modules", "target"}


class Contents(NamedTuple):
    files: dict[str, bytes]
    """By relative path."""
    digest: str
    rules_digest: str


def read(folder: Path) -> Contents:
    """The files beside game.py, and those in its SUBFOLDERS. Raises Refused."""
    found = [
        *folder.iterdir(),
        *(path for name in SUBFOLDERS for path in folder.glob(f"{name}/**/*")),
    ]
    paths = {path.relative_to(folder).as_posix(): path for path in found if _belongs(path, folder)}
    sizes = {name: path.stat().st_size for name, path in paths.items()}
    if sum(sizes.values()) > MAX_MIB * 2**20:
        raise Refused(
            f"A game's files may take {MAX_MIB} MiB. Move what the game does not need out of "
            f"{folder}. The largest file is {max(sizes, key=sizes.__getitem__)}."
        )
    files = {name: paths[name].read_bytes() for name in sorted(paths)}
    rules = [name for name in rule_files(str(folder)) if name in files]
    return Contents(files, _digest(files, files), _digest(files, rules))


def store(contents: Contents) -> str:
    """Returns its name in the file store."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.files.items():
            archive.writestr(name, content)
    name = f"games/{secrets.token_hex(16)}.zip"
    return default_storage.save(name, ContentFile(packed.getvalue()))


def unpacked(name: str | None, digest: str, subject: str) -> Path:
    """It is fetched only once. Raises UnreadableFile."""
    folder: Path = settings.DATA / "game-cache" / digest
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            with reading_zip(name, subject) as archive:
                archive.extractall(whole := Path(scratch, digest))
            try:
                whole.rename(folder)
            except OSError:
                if not folder.is_dir():  # or else another process was quicker
                    raise
    return folder


def _belongs(path: Path, folder: Path) -> bool:
    parts = path.relative_to(folder).parts
    return (
        path.is_file()
        and not any(part.startswith(".") or part in _BUILD_OUTPUT for part in parts)
        and not _is_the_sites_own(path, folder)
    )


def _is_the_sites_own(path: Path, folder: Path) -> bool:
    """The site's data folder, with its secret key, may be inside the game's."""
    data = settings.DATA.resolve()
    if data == folder.resolve():
        raise Refused("The game's folder is also the site's data folder. Give it one of its own.")
    return data.is_relative_to(folder.resolve()) and path.resolve().is_relative_to(data)


def _digest(files: dict[str, bytes], names: Iterable[str]) -> str:
    lines = [(name, hashlib.sha256(files[name]).hexdigest()) for name in sorted(names)]
    return hashlib.sha256(ascii(lines).encode()).hexdigest()
