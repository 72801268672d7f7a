"""Which of a game's files anyone may have, and their zip."""

import io
import stat
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from arena.games import find_game
from arena.games.files import game_files
from hegemon_kit.folders import PRIVATE_FOLDERS

OLD_FOLDER_MARK = ".game-folder-1"
"""In the copy of a version that a site stored before games could declare `public_files`."""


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


def unpack(archive: zipfile.ZipFile, folder: Path, marks: Mapping[str, str] = {}) -> None:
    """Whole or not at all. zipfile keeps every path inside the folder, and makes no links."""
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (whole := Path(scratch, "game")).mkdir()
        for member in archive.infolist():
            path = Path(archive.extract(member, whole))
            if member.external_attr >> 16 & stat.S_IXUSR:
                path.chmod(0o755)
        for name, text in marks.items():
            (whole / name).write_text(text, "utf-8")
        whole.rename(folder)


def is_public(name: str, public_files: tuple[str, ...]) -> bool:
    path = PurePosixPath(name)
    return path.parts[0] not in PRIVATE_FOLDERS or any(map(path.is_relative_to, public_files))
