"""The replay viewer: its data, its assets, and both as one offline file. Knows no Django.

A page embeds it with the static files in `STYLES`, a `<div id="viewer">`, the result of
`viewer_data` in `<script type="application/json" id="viewer-data">`, and then, in order, the
static files in `viewer_scripts(game)`.

The page's address names the move and the point of view: `#move=17&seat=1`, or `#move=end`.
"""

from .assets import STATIC, STYLES, SYMBOLS, viewer_scripts
from .data import Private, Sibling, viewer_data
from .offline import offline_page

__all__ = [
    "STATIC",
    "STYLES",
    "SYMBOLS",
    "Private",
    "Sibling",
    "offline_page",
    "viewer_data",
    "viewer_scripts",
]
