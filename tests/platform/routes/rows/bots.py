from tests import bots
from tests.platform import making
from tests.platform.routes.table import LOGIN, SECRET, Row

BOT = "/bots/{bot.pk}"
ROWS = [
    # request, then the answer to a visitor, an outsider, the owner and staff
    Row("GET /bots/", LOGIN, 200, 200, 200),
    Row("GET /bots/new/", LOGIN, 200, 200, 200),
    Row("POST /bots/new/", LOGIN, 302, 302, 302, {"name": "new", "file": bots.source().encode()}),
    Row(f"GET {BOT}/", 200, 200, 200, 200),
    Row("GET /bots/new/?bot={bot.pk}", LOGIN, 404, 200, 404),
    Row(f"GET {BOT}/games/", 200, 200, 200, 200),
    Row(f"GET {BOT}/replays.zip", 200, 200, 200, 200),
    Row(f"GET {BOT}/versions/", 200, 200, 200, 200),
    Row(f"GET {BOT}/settings/", LOGIN, 404, 200, 404),
    Row(f"POST {BOT}/publish/", LOGIN, 404, 302, 404, {"public": ""}),
    Row(f"POST {BOT}/rename/", LOGIN, 404, 302, 404, {"name": "renamed"}),
    Row(f"POST {BOT}/withdraw/", LOGIN, 404, 302, 404),
    Row(f"POST {BOT}/enter/", LOGIN, 404, 302, 404),
    Row(f"POST {BOT}/ladders/", LOGIN, 404, 302, 404, {"ladders": ["{ladder.pk}"]}),
    Row(f"GET {BOT}/v1/", 200, 200, 200, 200),
    Row(f"GET {BOT}/v2/source/", 403, 403, 200, 200),
    Row(f"GET {BOT}/v1/source.zip", 403, 403, 200, 200),
    Row(f"POST {BOT}/v1/play/", LOGIN, 404, 302, 404),
]


def arrange(scene):
    making.passed_version(scene.owner, source=f"# {SECRET}\n{bots.source()}")
