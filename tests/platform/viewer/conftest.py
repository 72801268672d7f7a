import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hegemon.web.viewer.assets import SCRIPTS, STATIC, STYLES, game_assets
from hegemon.web.viewer.data import viewer_data
from hegemon.web.viewer.offline import offline_page
from tests.browser import browser, open_page, page  # noqa: F401


class StrictHandler(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Content-Security-Policy", "default-src 'self'; img-src 'self' data:")
        super().end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def embedded(tmp_path):
    """Serves a replay as a site would, and returns its address."""
    shutil.copytree(STATIC, tmp_path / "static")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(StrictHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    pages = []

    def publish(replay, **options):
        data = json.dumps(viewer_data(replay, **options)).replace("<", "\\u003c")
        own = game_assets(replay.source or replay.game)
        (tmp_path / "static/own.js").write_text(own.script)
        (tmp_path / "static/own.css").write_text(own.style)
        scripts = [*SCRIPTS[:-1], "own.js", SCRIPTS[-1]]
        lines = [
            '<!doctype html><html lang="en"><meta charset="utf-8"><title>A game</title>',
            '<link rel="icon" href="/static/viewer/favicon.svg">',
            *(f'<link rel="stylesheet" href="/static/{name}">' for name in (*STYLES, "own.css")),
            f"<div hidden>{own.symbols}</div>",
            '<main><h1>A game</h1><div id="viewer"></div></main>',
            f'<script type="application/json" id="viewer-data">{data}</script>',
            *(f'<script src="/static/{name}"></script>' for name in scripts),
        ]
        pages.append(tmp_path / f"{len(pages)}.html")
        pages[-1].write_text("\n".join(lines))
        return f"http://127.0.0.1:{server.server_port}/{pages[-1].name}"

    yield publish
    server.shutdown()
    server.server_close()


@pytest.fixture
def offline(tmp_path):
    """Writes a replay as one file, and returns its address."""

    def publish(replay, **options):
        path = tmp_path / "offline.html"
        path.write_bytes(offline_page(viewer_data(replay, **options)).encode())
        return path.as_uri()

    return publish
