from hegemon.tournaments import announcing, archives, controls, entrants
from tests.platform.routes.table import LOGIN, Row
from tests.platform.tournaments import cast
from tests.platform.tournaments.playing import play_out

# The owner organises the contest. Outside contests, only staff do.
TERMS = {"who": "rehearsal", "format": "swiss", "deals": 1}
OVER = "/tournaments/{finished.pk}"
ENTRY = OVER + "/entries/{entry.pk}"
ROWS = [
    # request, then the answer to a visitor, an outsider, the owner and staff
    Row("GET /tournaments/", 200, 200, 200, 200),
    Row("GET /tournaments/new/", LOGIN, 403, 403, 200),
    Row("GET /tournaments/new/?contest=cup", LOGIN, 403, 200, 200),
    Row("POST /tournaments/new/?contest=cup", LOGIN, 403, 302, 302, TERMS),
    Row("POST /tournaments/new/estimate/?contest=cup", LOGIN, 403, 200, 200, TERMS),
    *(
        Row(f"GET {OVER}/{page}", 200, 200, 200, 200)
        for page in ("", "plan/", "cross-table/", "games/", "standings.csv", "archive.zip")
    ),
    Row(f"GET {ENTRY}/", 200, 200, 200, 200),
    Row(f"POST {ENTRY}/disqualify/", LOGIN, 403, 302, 302, {"reason": "Copied."}),
    Row(f"POST {ENTRY}/reinstate/", LOGIN, 403, 302, 302),
    Row("GET /tournaments/{announced.pk}/archive.zip", 404, 404, 404, 404),
    Row("POST /tournaments/{announced.pk}/start/", LOGIN, 403, 302, 302),
    Row("POST /tournaments/{announced.pk}/withdraw/", LOGIN, 403, 302, 302),
    Row("POST /tournaments/{paused.pk}/resume/", LOGIN, 403, 302, 302),
    Row("POST /tournaments/{paused.pk}/cancel/", LOGIN, 403, 302, 302),
    Row("POST /tournaments/{paused.pk}/retry/", LOGIN, 403, 302, 302),
    Row("POST /tournaments/{open.pk}/pause/", LOGIN, 403, 403, 302),
]


def arrange(scene):
    contest = cast.closed_contest(scene.owner, entries=2)
    scene.entry = cast.version(1)
    scene.finished = play_out(cast.started(contest, is_final=False))
    scene.finished.archive.claim("one")
    archives.pack(scene.finished.archive)
    scene.announced = cast.announced(contest)
    scene.paused = cast.started(contest, is_final=False)
    controls.pause(scene.owner, scene.paused)
    field, terms = entrants.of_ladder(scene.ladder), announcing.Announcement("Open")
    scene.open = announcing.announce(scene.staff, scene.ladder, field, terms)
    controls.start(scene.staff, scene.open)
