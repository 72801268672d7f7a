from tests.platform import making
from tests.platform.pages.contests import practice_ladder
from tests.platform.routes.table import SECRET, Row

GAME, PRIVATE = "/games/{game.pk}", "/games/{private_game.pk}"
ROWS = [
    # request, then the answer to a visitor, an outsider, the owner and staff
    Row("GET /games/", 200, 200, 200, 200),
    Row("GET /games/?ladder=private", 404, 404, 200, 200),
    Row("GET /games/?before=soon", 400, 400, 400, 400),
    Row(f"GET {GAME}/", 200, 200, 200, 200),
    Row(f"GET {GAME}/game.pgn", 404, 404, 404, 404),  # it is no game of chess
    Row(f"GET {GAME}/replay.json", 200, 200, 200, 200),
    Row(f"GET {GAME}/frames/story/0", 200, 200, 200, 200),
    Row(f"GET {GAME}/frames/seat1/0", 200, 200, 200, 200),
    Row(f"GET {GAME}/frames/seat2/0", 404, 404, 404, 404),
    Row(f"GET {GAME}/frames/story/{10**30}", 404, 404, 404, 404),
    Row(f"GET {GAME}/frames/moves0/0", 404, 404, 200, 200),
    Row(f"GET {GAME}/frames/logs/0", 404, 404, 200, 200),
    Row(f"GET {GAME}/logs/0/", 403, 403, 200, 200),
    Row(f"GET {GAME}/logs/1/", 403, 403, 403, 200),
    Row(f"GET {GAME}/logs/{10**30}/", 404, 404, 404, 404),
    Row(f"GET /games/{10**30}/", 404, 404, 404, 404),
    Row(f"GET {PRIVATE}/", 404, 404, 200, 200),
    Row(f"GET {PRIVATE}/replay.json", 404, 404, 200, 200),
    Row(f"GET {PRIVATE}/frames/all/0", 404, 404, 200, 200),
    Row(f"GET {PRIVATE}/logs/0/", 404, 404, 200, 200),
]


def arrange(scene):
    ladder = practice_ladder("private", member=scene.owner, is_private=True)
    match = making.finished_match(ladder, [scene.bot.current, scene.greedy.current], log=SECRET)
    scene.private_game = match.games.get(rotation=0)
