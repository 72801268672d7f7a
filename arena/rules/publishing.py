"""A game's files: which there are, which of them anyone may have, and their zip."""

import io
import stat
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from hegemon_kit.folders import PRIVATE_FOLDERS
from hegemon_kit.games import find_game
from hegemon_kit.refereed import RefereedGame

FOLDERS = (*PRIVATE_FOLDERS, "starters")
OLD_FOLDER_MARK = ".game-folder-1"
"""In the copy of a version that a site stored before games could declare `public_files`."""
_BUILD_OUTPUT = {"__pycache__", "node_modules", "target"}


def game_files(folder: Path) -> dict[str, Path]:
    """By relative path: the files beside game.py, and those in the folders that a game may have."""
    rules = find_game(str(folder))
    own = Path(rules.referee).parts[:1] if issubclass(rules, RefereedGame) else ()
    folders = [name for name in (*FOLDERS, *own) if (folder / name).is_dir()]
    inner = (path for name in folders for path in (folder / name).rglob("*"))
    found = {path.relative_to(folder).as_posix(): path for path in (*folder.iterdir(), *inner)}
    return {
        name: path
        for name, path in sorted(found.items())
        if path.is_file()
        if not any(part.startswith(".") or part in _BUILD_OUTPUT for part in name.split("/"))
    }


def is_rule_file(name: str) -> bool:
    """Those that can decide a game: data/, a referee's folder, and the top files except pages."""
    if "/" in name:
        return not name.startswith(("bots/", "review/", "starters/"))
    return not name.lower().endswith((".md", ".html"))


def predates_public_files(game: str) -> bool:
    return Path(game, OLD_FOLDER_MARK).exists()


def files_to_download(game: str) -> dict[str, Path]:
    rules = find_game(game)
    files = game_files(Path(rules.folder or game)).items()
    return {name: path for name, path in files if is_public(name, rules.public_files)}


def files_for_bots(game: str) -> dict[str, Path]:
    """The rules in a bot's sandbox, from which it makes copies of the game."""
    rules = find_game(game)
    if not (rules.perfect_information and rules.folder):
        return {}
    is_old = predates_public_files(game)
    files = game_files(Path(rules.folder)) if is_old else files_to_download(game)
    return {name: path for name, path in files.items() if is_rule_file(name)}


def pack(files: Mapping[str, Path]) -> bytes:
    with zipfile.ZipFile(
        packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
    ) as archive:
        for name, path in files.items():
            archive.write(path, name)
    return packed.getvalue()


def unpack(archive: zipfile.ZipFile, folder: Path, *marks: str) -> None:
    """Whole or not at all. zipfile keeps every path inside the folder, and makes no links."""
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (whole := Path(scratch, "game")).mkdir()
        for member in archive.infolist():
            path = Path(archive.extract(member, whole))
            if member.external_attr >> 16 & stat.S_IXUSR:
                path.chmod(0o755)
        for mark in marks:
            (whole / mark).touch()
        whole.rename(folder)


def is_public(name: str, public_files: tuple[str, ...]) -> bool:
    path = PurePosixPath(name)
    return path.parts[0] not in PRIVATE_FOLDERS or any(map(path.is_relative_to, public_files))
