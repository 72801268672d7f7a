"""The viewer as one HTML file that loads nothing."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from hegemon_kit.rules import Json

from .assets import LIVE_SCRIPTS, SCRIPTS, STATIC, STYLES, SYMBOLS, game_assets

_IMPORT = re.compile(r'@import url\("(.+?)"\);')
_PAGE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Hegemon</title>
<link rel="icon" href="data:image/svg+xml,{icon}">
<style>{style}</style>
</head>
<body class="offline">
<div hidden>{symbols}</div>
<header>
<p class="wordmark"><svg aria-hidden="true"><use href="#logo"/></svg>Hegemon</p>
<h1>{title}</h1>
{warning}
</header>
<main>
<div id="viewer"><noscript>The viewer needs JavaScript.</noscript></div>
</main>
<script type="application/json" id="viewer-data">{data}</script>
<script>{script}</script>
</body>
</html>
"""
_WARNING = '<p class="badge warning">This file holds private logs</p>'


def offline_page(data: Json, game: str | None = None) -> str:
    """The page for a result of `viewer_data`. `game` is its folder, unless it is bundled."""
    warning = _WARNING if data["has_logs"] else ""
    return _page(data, data["title"], game or data["game"], SCRIPTS, warning=warning)


def live_page(data: Json, game: str) -> str:
    """The page on which a person plays. It talks only to the server that sent it."""
    return _page(data, "Play", game, LIVE_SCRIPTS, server="'self'")


def _page(
    data: Json,
    title: str,
    game: str,
    scripts: Sequence[str],
    server: str = "'none'",
    warning: str = "",
) -> str:
    own = game_assets(game)
    style = "\n".join([*(_stylesheet(STATIC / name) for name in STYLES), own.style])
    *parts, main = (_read(STATIC / name) for name in scripts)
    script = "\n".join([*parts, own.script, main])
    return _PAGE.format(
        policy=(
            f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
            f"img-src data:; base-uri 'none'; form-action {server}; connect-src {server}"
        ),
        title=html.escape(title),
        icon=quote(_read(STATIC / "viewer/favicon.svg")),
        style=style,
        symbols=_read(STATIC / SYMBOLS) + own.symbols,
        warning=warning,
        # With no "<", no text in the data can close its element or open a comment.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
    )


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _stylesheet(path: Path) -> str:
    return _IMPORT.sub(lambda found: _stylesheet(path.parent / found[1]), _read(path))


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
