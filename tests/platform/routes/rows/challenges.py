from hegemon.challenges import running
from tests.platform import making
from tests.platform.routes.table import LOGIN, Row

FORM = {"bot": "{bot.pk}", "ladder": "{ladder.pk}", "deals": "1"}
ROWS = [
    # request, then the answer to a visitor, an outsider, the owner and staff
    Row("GET /bots/{greedy.pk}/challenge/", LOGIN, 200, 200, 200),
    Row("GET /bots/{bot.pk}/challenge/", LOGIN, 200, 200, 200),
    Row("POST /bots/{greedy.pk}/challenge/", LOGIN, 200, 302, 200, FORM),  # 200: not their bot
    Row("GET /bots/{bot.pk}/challenges/", 200, 200, 200, 200),
    Row("POST /bots/{bot.pk}/v2/compare/", LOGIN, 404, 302, 404),
    Row("GET /challenges/{challenge.pk}/", 200, 200, 200, 200),
    Row("POST /challenges/{challenge.pk}/stop/", LOGIN, 404, 302, 404),
    Row("POST /challenges/{measurement.pk}/stop/", LOGIN, 404, 404, 404),
]


def arrange(scene):
    sides = making.passed_version(scene.owner), scene.greedy.current
    scene.challenge = running.challenge(scene.owner, *sides, scene.ladder, deals=1)
    scene.measurement = running.create(*sides, scene.ladder, deals=1, requested=False)
