"""The replay viewer: its data, its assets, and both as one offline file. Knows no Django.

A page embeds it with the static files in `STYLES`, a `<div id="viewer">`, the result of
`viewer_data` in `<script type="application/json" id="viewer-data">`, and then, in order, the
static files in `SCRIPTS`, with the game's own assets before the last of them.
The page on which a person plays is the same with `LIVE_SCRIPTS`, and `live_data` as its "state".

The page's address names the move and the point of view: `#move=17&seat=1`, or `#move=end`.
"""

from .assets import LIVE_SCRIPTS, SCRIPTS, STATIC, STYLES, SYMBOLS, game_assets, game_files
from .data import Private, Sibling, viewer_data
from .live import MAX_ANSWER_BYTES, frames_wanted, live_data, play_answer, refusal_data
from .offline import live_page, offline_page
from .positions import picture_of
from .review import review_data, review_now

__all__ = [
    "LIVE_SCRIPTS",
    "MAX_ANSWER_BYTES",
    "SCRIPTS",
    "STATIC",
    "STYLES",
    "SYMBOLS",
    "Private",
    "Sibling",
    "frames_wanted",
    "game_assets",
    "game_files",
    "live_data",
    "live_page",
    "offline_page",
    "picture_of",
    "play_answer",
    "refusal_data",
    "review_data",
    "review_now",
    "viewer_data",
]
