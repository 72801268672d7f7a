"""The replay viewer: its data, its assets, and both as one offline file. Knows no Django.

A page embeds it with the static files in `STYLES`, a `<div id="viewer">`, the result of
`viewer_data` in `<script type="application/json" id="viewer-data">`, and then, in order, the
static files in `SCRIPTS`, with the game's own assets before the last of them.

The page's address names the move and the point of view: `#move=17&seat=1`, or `#move=end`.
"""

from .assets import SCRIPTS, STATIC, STYLES, SYMBOLS, game_assets, game_files
from .data import Private, Sibling, viewer_data
from .offline import offline_page
from .positions import picture_of

__all__ = [
    "SCRIPTS",
    "STATIC",
    "STYLES",
    "SYMBOLS",
    "Private",
    "Sibling",
    "game_assets",
    "game_files",
    "offline_page",
    "picture_of",
    "viewer_data",
]
