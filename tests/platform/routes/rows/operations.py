from hegemon.jobs.models import Status
from hegemon.matches.models import Match
from hegemon.operations.models import GameUpload
from tests.platform.routes.table import LOGIN, Row

ROWS = [
    # request, then the answer to a visitor, an outsider, the owner and staff
    Row("GET /healthz", 200, 200, 200, 200),
    Row("GET /metrics", 401, 401, 401, 200),
    Row("GET /status/", LOGIN, 403, 403, 200),
    Row("POST /status/retry/", LOGIN, 403, 403, 302),
    Row("POST /status/retry/check/{check.pk}/", LOGIN, 403, 403, 302),
    Row("POST /status/retry/match/{match.pk}/", LOGIN, 403, 403, 302),
    Row("GET /game-uploads/", LOGIN, 403, 403, 200),
    Row("POST /game-uploads/", LOGIN, 403, 403, 200),
    Row("GET /game-uploads/{game_upload.pk}/", LOGIN, 403, 403, 200),
    Row("POST /game-uploads/{game_upload.pk}/", LOGIN, 403, 403, 302),
]


def arrange(scene):
    scene.game_upload = GameUpload.objects.create(label="a.zip", report="Fine.", name="a")
    scene.bot.current.checks.update(status=Status.FAILED)
    scene.check = scene.bot.current.checks.get()
    versions = [scene.bot.current, scene.greedy.current]
    scene.match = Match.between(scene.ladder, versions, batch=0, status=Status.FAILED)
    scene.match.save()
