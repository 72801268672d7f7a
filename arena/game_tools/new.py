"""Writes a small working game: `template` in Python, or one of `referees` in another language."""

import re
from pathlib import Path

from arena.starters import JSON_READERS, files_in
from hegemon_kit.games import GAMES

_HERE = Path(__file__).parent
REFEREES = {
    "cpp": "referee.cpp",
    "java": "Referee.java",
    "rust": "referee.rs",
    "javascript": "referee.js",
}


def write_game(folder: Path, language: str = "python") -> list[Path]:
    """Raises FileExistsError, having written nothing, if the folder holds a game already."""
    name = "_".join(re.findall("[a-z0-9]+", folder.resolve().name.lower())) or "my_game"
    name = (name if name[0].isalpha() and name not in GAMES else f"my_{name}")[:40]
    files = dict(sorted(_files(language).items(), key=lambda file: "/" in file[0]))
    for path in (folder / file for file in ("game.py", "game.toml", *files)):
        if path.exists() or path.is_symlink():
            raise FileExistsError(None, None, str(path))
    for file, content in files.items():
        text = content.decode().replace("my_game", name)
        text = text.replace("# My game", f"# {name.replace('_', ' ').capitalize()}")
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(text, encoding="utf-8")
    return [folder / file for file in files]


def _files(language: str) -> dict[str, bytes]:
    if language == "python":
        return files_in(_HERE / "template")
    files = files_in(_HERE / "referees" / "any") | files_in(_HERE / "referees" / language)
    files["game.toml"] = files["game.toml"].replace(b"REFEREE", REFEREES[language].encode())
    if language == "rust":  # so that it builds with no crate
        files["json.rs"] = (JSON_READERS / "rust").read_bytes()
    return files
