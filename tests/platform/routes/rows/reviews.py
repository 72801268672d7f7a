from tests.platform.routes.table import Row

from . import matches, tables

ROWS = [
    # request, then the answer to a visitor, an outsider, the owner and staff
    Row("GET /games/{game.pk}/review/", 200, 200, 200, 200),
    Row("POST /games/{game.pk}/review/", 200, 200, 200, 200),
    Row("POST /games/{private_game.pk}/review/", 404, 404, 200, 200),
    Row("POST /play/{finished_table.key}/review/", 200, 200, 200, 200),
    Row("POST /play/{open_table.key}/review/", 404, 404, 404, 404),
    Row("GET /bots/{bot.pk}/habits/", 200, 200, 200, 200),
    Row("POST /bots/{bot.pk}/habits/", 302, 302, 302, 302),
]


def arrange(scene):
    matches.arrange(scene)
    tables.arrange(scene)
