"""The viewer's static files, named from the `STATIC` folder, and those that a game brings."""

import os
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.bundles.sources import clean_source
from arena.games import find_game
from hegemon_kit.games import GAMES

STATIC = Path(__file__).with_name("static")
STYLES = ("viewer/theme.css", "viewer/viewer.css")
SYMBOLS = "viewer/symbols.svg"
# In the order in which they must run. A game's own script goes before the last.
SCRIPTS = tuple(
    f"viewer/player/{part}.js"
    for part in (
        "dom",
        "timeline",
        "transport",
        "race",
        "moves",
        "notes",
        "tracks",
        "pieces",
        "zoom",
        "board",
        "scene",
        "play_on",
        "review",
        "main",
    )
)
LIVE_SCRIPTS = tuple(
    f"viewer/player/{part}.js"
    for part in (
        "dom",
        "timeline",
        "moves",
        "pieces",
        "board",
        "scene",
        "touch",
        "typing",
        "choosing",
        "connection",
        "live",
    )
)
"""The same for the page on which a person plays."""


class GameAssets(NamedTuple):
    script: str
    style: str
    symbols: str


@cache
def game_assets(game: str) -> GameAssets:
    """From a bundled game's web/ folder."""
    return GameAssets(*(game_files(game, f"web/*.{kind}") for kind in ("js", "css", "svg")))


def game_files(game: str, pattern: str) -> str:
    """As one text. The pattern is in small letters, and the files' names may be in any case."""
    # Any other name is from a replay that opens without its rules, and must never find a folder.
    folder = find_game(game).folder if game in GAMES or Path(game).is_absolute() else None
    inner, pattern = os.path.split(pattern)
    if inner and game not in GAMES:  # only a bundled game brings templates and scripts to a page
        return ""
    found = Path(folder, inner).glob("*") if folder else ()
    paths = sorted(path for path in found if fnmatchcase(path.name.lower(), pattern))
    return "\n".join(clean_source(path.read_bytes()).decode(errors="replace") for path in paths)
