"""The viewer's static files, named from the `STATIC` folder, and those that a game brings."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine import openspiel
from hegemon_kit.games import find_game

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
        "scene",
        "play_on",
        "review",
        "main",
    )
)
LIVE_SCRIPTS = tuple(
    f"viewer/player/{part}.js"
    for part in ("dom", "timeline", "moves", "scene", "touch", "choosing", "live")
)
"""The same for the page on which a person plays."""


class GameAssets(NamedTuple):
    script: str
    style: str
    symbols: str


@cache
def game_assets(game: str) -> GameAssets:
    """From the game's web/ folder. They are as trusted as the rest of its code."""
    return GameAssets(*(game_files(game, f"web/*.{kind}") for kind in ("js", "css", "svg")))


def game_files(game: str, pattern: str) -> str:
    # OpenSpiel's games bring no files, and their replays open without it.
    folder = None if game.startswith(openspiel.PREFIX) else find_game(game).folder
    paths = sorted(Path(folder).glob(pattern)) if folder else []
    return "\n".join(path.read_text("utf-8-sig", errors="replace") for path in paths)
