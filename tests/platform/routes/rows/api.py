from tests import bots
from tests.platform.routes.table import Row

from .challenges import arrange as arrange

BOT, GAME = "/api/v1/bots/{bot.pk}", "/api/v1/games/{game.pk}"
CONNECTION = "/api/v1/connections/0123"
UPLOAD = {"name": "new", "file": bots.source().encode()}
CHALLENGE = {"bot": "{bot.pk}", "opponent": "{greedy.pk}", "ladder": "2p"}
ROWS = [
    # request, then the answer to a visitor, an outsider, the owner and staff
    Row("GET /api/v1/", 302, 302, 302, 302),
    Row("POST /api/v1/bots/", 404, 404, 404, 404),
    Row("GET /api/v1/docs", 200, 200, 200, 200),
    Row("GET /api/v1/openapi.json", 200, 200, 200, 200),
    Row("GET /api/v1/me", 401, 200, 200, 200),
    Row("GET /api/v1/bots", 200, 200, 200, 200),
    Row("GET /api/v1/bots?mine=true", 401, 200, 200, 200),
    Row("POST /api/v1/bots", 401, 201, 201, 201, UPLOAD),
    Row(f"GET {BOT}", 200, 200, 200, 200),
    Row(f"PATCH {BOT}", 401, 404, 200, 404, {"withdrawn": True}),
    Row(f"GET {BOT}/replays", 200, 200, 200, 200),
    Row(f"GET {BOT}/versions", 200, 200, 200, 200),
    Row(f"GET {BOT}/versions/1", 200, 200, 200, 200),
    Row(f"GET {BOT}/versions/1/source", 403, 403, 200, 200),
    Row(f"POST {BOT}/versions/2/comparison", 401, 404, 201, 404),
    Row("GET /api/v1/ladders", 200, 200, 200, 200),
    Row("GET /api/v1/ladders/2p/standings", 200, 200, 200, 200),
    Row("GET /api/v1/games", 200, 200, 200, 200),
    Row(f"GET {GAME}", 200, 200, 200, 200),
    Row(f"GET {GAME}/export", 404, 404, 404, 404),  # it is no game of chess
    Row(f"GET {GAME}/replay", 200, 200, 200, 200),
    Row(f"GET {GAME}/logs/0", 403, 403, 200, 200),
    Row("POST /api/v1/challenges", 401, 404, 201, 404, CHALLENGE),
    Row("GET /api/v1/challenges/{challenge.pk}", 200, 200, 200, 200),
    Row("POST /api/v1/challenges/{challenge.pk}/stop", 401, 404, 200, 404),
    Row("POST /api/v1/challenges/{measurement.pk}/stop", 401, 404, 404, 404),
    Row("GET /api/v1/hosted-games", 200, 200, 200, 200),
    Row("GET /api/v1/hosted-games/civ/folder", 404, 404, 404, 404),
    Row("POST /api/v1/connections", 401, 400, 400, 400, {"name": "far"}),
    Row(f"GET {CONNECTION}", 401, 404, 404, 404),
    Row(f"DELETE {CONNECTION}", 401, 404, 404, 404),
    Row(f"GET {CONNECTION}/messages", 401, 404, 404, 404),
    Row(f"POST {CONNECTION}/messages/1", 401, 404, 404, 404),
    Row("GET /api/v1/contests", 200, 200, 200, 200),
]
