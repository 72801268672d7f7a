from hegemon.web.pages.wheel import wheel_name
from tests.platform.routes.table import Row

ROWS = [
    # request, then the answer to a visitor, an outsider, the owner and staff
    Row("GET /", 200, 200, 200, 200),
    Row("GET /first-bot/", 200, 200, 200, 200),
    Row("GET /first-bot/?language=cobol", 302, 302, 302, 302),
    Row("GET /rules/", 200, 200, 200, 200),
    Row("GET /rules/?game=connect_four", 404, 404, 404, 404),  # bundled, but not on this site
    Row("GET /game/civ/", 200, 200, 200, 200),
    Row("GET /game/civ/?rules=2", 404, 404, 404, 404),
    Row("GET /game/civ/folder.zip", 404, 404, 404, 404),
    Row("GET /manual/", 200, 200, 200, 200),
    Row("GET /manual/authors/", 200, 200, 200, 200),
    Row("GET /manual/rules/", 302, 302, 302, 302),
    Row("GET /manual/nothing/", 404, 404, 404, 404),
    Row("GET /download/go-bot.zip", 200, 200, 200, 200),
    Row("GET /download/cobol-bot.zip", 404, 404, 404, 404),
    Row(f"GET /download/{wheel_name()}", 200, 200, 200, 200),
    Row("GET /download/other.whl", 404, 404, 404, 404),
]
