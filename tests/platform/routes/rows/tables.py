from hegemon.jobs.models import Presence, Role, Trust
from hegemon.tables import opening, playing
from tests.platform.routes.table import Row

OPEN, OVER = "/play/{open_table.key}", "/play/{finished_table.key}"
ROWS = [
    # request, then the answer to a visitor, an outsider, the owner and staff
    Row("GET /play/", 200, 200, 200, 200),
    Row("GET /play/?game=none", 404, 404, 404, 404),
    Row("GET /bots/{bot.pk}/play/", 200, 200, 200, 200),
    Row("POST /bots/{bot.pk}/play/", 302, 302, 302, 302),
    Row("POST /bots/{bot.pk}/play/", 404, 404, 404, 404, {"ladder": "none"}),
    Row("POST /games/{game.pk}/play/", 302, 302, 302, 302, {"moves": "3", "seat": "1"}),
    Row(f"GET {OPEN}/", 200, 200, 200, 200),
    Row(f"GET {OPEN}/state/", 404, 404, 200, 404),
    Row(f"POST {OPEN}/move/", 404, 404, 200, 404),
    Row(f"POST {OPEN}/resign/", 404, 404, 200, 404),
    Row(f"GET {OPEN}/frames/all/0", 404, 404, 404, 404),
    Row(f"GET {OPEN}/game.pgn", 404, 404, 404, 404),
    Row(f"GET {OPEN}/replay.json", 404, 404, 404, 404),
    Row(f"POST {OPEN}/play/", 404, 404, 404, 404),
    Row(f"GET {OVER}/", 200, 200, 200, 200),
    Row(f"GET {OVER}/frames/story/0", 200, 200, 200, 200),
    Row(f"GET {OVER}/frames/moves0/0", 404, 404, 404, 404),
    Row(f"GET {OVER}/replay.json", 200, 200, 200, 200),
    Row(f"POST {OVER}/rematch/", 404, 404, 302, 404),
    Row(f"POST {OVER}/play/", 400, 400, 400, 400),  # it has no moves
]


def arrange(scene):
    Presence.objects.create(name="worker", role=Role.WORKER, least_trust=Trust.ANYONE)
    guest = opening.Guest(scene.owner, "browser", "client")
    scene.open_table, scene.finished_table = (
        opening.against(guest, scene.greedy.current, scene.ladder, 0) for _ in range(2)
    )
    playing.resign(scene.finished_table)
