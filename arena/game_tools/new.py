"""Writes a small working game, from the folder `template`."""

import re
from pathlib import Path

from hegemon_kit.games import GAMES

_TEMPLATE = Path(__file__).with_name("template")
_FILES = ("game.py", "rules.md", "bots/greedy.py")


def write_game(folder: Path) -> list[Path]:
    """Raises FileExistsError, having written nothing, if one of the files is there."""
    name = "_".join(re.findall("[a-z0-9]+", folder.resolve().name.lower())) or "my_game"
    name = (name if name[0].isalpha() and name not in GAMES else f"my_{name}")[:40]
    paths = [folder / file for file in _FILES]
    for path in paths:
        if path.exists() or path.is_symlink():
            raise FileExistsError(None, None, str(path))
    (folder / "bots").mkdir(parents=True, exist_ok=True)
    for file, path in zip(_FILES, paths, strict=True):
        text = (_TEMPLATE / file).read_text(encoding="utf-8").replace("my_game", name)
        text = text.replace("# My game", f"# {name.replace('_', ' ').capitalize()}")
        path.write_text(text, encoding="utf-8")
    return paths
