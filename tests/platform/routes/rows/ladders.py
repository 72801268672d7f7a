from tests.platform.pages.contests import practice_ladder
from tests.platform.routes.table import Row

ROWS = [
    # request, then the answer to a visitor, an outsider, the owner and staff
    Row("GET /ladders/", 302, 302, 302, 302),
    Row("GET /ladders/2p/", 200, 200, 200, 200),
    Row("GET /ladders/2p/?mine&q=scout&page=x", 200, 200, 200, 200),
    Row("GET /ladders/2p/results.csv", 200, 200, 200, 200),
    Row("GET /ladders/2p/results.jsonl", 200, 200, 200, 200),
    Row("GET /ladders/2p/results.xml", 404, 404, 404, 404),
    Row("GET /ladders/private/", 404, 404, 200, 200),
    Row("GET /ladders/private/results.csv", 404, 404, 200, 200),
    Row("GET /ladders/frozen/", 200, 200, 200, 200),
    Row("GET /ladders/frozen/results.csv", 403, 403, 403, 200),
]


def arrange(scene):
    practice_ladder("private", member=scene.owner, is_private=True)
    practice_ladder("frozen", member=scene.owner, is_frozen=True)
