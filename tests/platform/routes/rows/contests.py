"""The owner is an entrant of a private contest, and the staff organise it."""

from django.core import signing

from hegemon.contests import teams
from tests import bots
from tests.platform.contests import course
from tests.platform.routes.table import LOGIN, SECRET, Row

CONTEST = "/contests/private"
MEMBER = f"{CONTEST}/people/{{member.pk}}"


def for_organisers(request, answer, data=None):
    return Row(request, LOGIN, 404, 403, answer, data or {})


ROWS = [
    # request, then the answer to a visitor, an outsider, the owner and staff
    Row("GET /contests/", 200, 200, 200, 200),
    Row("GET /contests/new/", LOGIN, 403, 403, 200),
    Row("GET /contests/new/?copy=private", LOGIN, 403, 403, 200),
    Row("POST /contests/new/", LOGIN, 403, 403, 400),
    Row("GET /contests/public/", 200, 200, 200, 200),
    Row("POST /contests/public/join/", LOGIN, 302, 302, 302),
    Row("GET /contests/public/people/", LOGIN, 403, 403, 200),
    Row("GET /contests/none/", LOGIN, 404, 404, 404),
    Row(f"GET {CONTEST}/", LOGIN, 404, 200, 200),
    Row(f"POST {CONTEST}/join/", LOGIN, 404, 302, 302),
    Row("GET /join/{contest.invitation}/", 200, 200, 302, 200),
    Row("GET /invitation/{invited.invitation}/", 200, 200, 200, 200),
    Row("GET /invitation/{member.invitation}/", 404, 404, 302, 404),
    Row(f"GET {CONTEST}/team/", LOGIN, 404, 200, 302),
    Row(f"POST {CONTEST}/team/entry/", LOGIN, 404, 302, 404),
    Row(f"POST {CONTEST}/team/entry/{{entry.pk}}/", LOGIN, 404, 302, 404),
    Row(f"POST {CONTEST}/team/entry/{{bot.current.pk}}/", LOGIN, 404, 404, 404),
    Row(f"GET {CONTEST}/team/join/{{member.registration.invitation}}/", LOGIN, 404, 200, 200),
    Row(f"POST {CONTEST}/team/leave/", LOGIN, 404, 400, 404),
    for_organisers(f"GET {CONTEST}/settings/", 200),
    for_organisers(f"POST {CONTEST}/organisers/{{staff.pk}}/remove/", 400),
    for_organisers(f"POST {CONTEST}/now/freeze/", 302),
    for_organisers(f"POST {CONTEST}/now/conclude/", 400),
    for_organisers(f"POST {CONTEST}/delete/", 400),
    for_organisers(f"GET {CONTEST}/ranking/", 302),
    for_organisers(f"GET {CONTEST}/log/", 200),
    for_organisers(f"GET {CONTEST}/people/", 200),
    for_organisers(f"POST {CONTEST}/people/link/", 302),
    for_organisers(f"GET {CONTEST}/people/invitations.csv", 200),
    for_organisers(f"POST {CONTEST}/people/password-resets.csv", 200),
    for_organisers(f"POST {CONTEST}/people/roster/", 302, {"rows": "name\nBo"}),
    for_organisers(f"POST {CONTEST}/people/roster/import/", 302, {"previewed": "{previewed}"}),
    for_organisers(f"GET {CONTEST}/people/submissions/", 200),
    for_organisers(f"POST {CONTEST}/people/submissions/1/", 302),
    for_organisers(f"GET {CONTEST}/people/arrivals/", 200),
    for_organisers(f"POST {MEMBER}/arrivals/", 302, {"time_zone": "UTC"}),
    for_organisers(f"GET {MEMBER}/", 200),
    for_organisers(f"POST {MEMBER}/", 302, {"act": "disqualify", "reason": "Copied"}),
    for_organisers(f"POST {MEMBER}/invite/", 302),
    for_organisers(f"POST {MEMBER}/remove/", 302),
    Row("GET /contests/public/people/{member.pk}/", LOGIN, 403, 403, 404),
    for_organisers(f"GET {CONTEST}/grades/", 200),
    for_organisers(f"GET {CONTEST}/grades/gradebook/", 200),
    for_organisers(f"GET {CONTEST}/grades/copies/", 200),
    for_organisers(f"POST {CONTEST}/grades/copies/", 400),
    for_organisers(f"GET {CONTEST}/grades/copies/1/2/", 404),
    for_organisers(f"GET {CONTEST}/grades.xlsx", 200),
    for_organisers(f"GET {CONTEST}/grades.csv", 200),
    for_organisers(f"GET {CONTEST}/sources.zip", 200),
    for_organisers(f"POST {CONTEST}/milestones/{{milestone.pk}}/remove/", 302),
]


def arrange(scene):
    course.new_contest(scene.staff, "public", is_private=False)
    scene.contest = contest = course.new_contest(scene.staff, "private", page=SECRET, team_size=2)
    teams.join(scene.owner, contest)
    scene.entry = course.enter(scene.owner, contest, source=f"# {SECRET}\n{bots.source()}")
    scene.member = course.place_of(scene.owner, contest)
    scene.invited = contest.members.create(name="Bo Li")
    scene.milestone = course.add_milestone(contest)
    scene.previewed = signing.dumps([], salt=f"roster of contest {contest.pk}")
