"""The viewer's static files, named from the `STATIC` folder."""

from pathlib import Path

from .tables import TABLES

STATIC = Path(__file__).with_name("static")
STYLES = ("viewer/theme.css", "viewer/viewer.css")
SYMBOLS = "viewer/symbols.svg"

_PLAYER = ("dom", "timeline", "transport", "race", "moves", "notes")


def viewer_scripts(game: str) -> list[str]:
    """In the order in which they must run."""
    parts = [f"player/{part}.js" for part in _PLAYER]
    return [f"viewer/{name}" for name in (*parts, *TABLES[game].scripts, "player/main.js")]
