"""The organisers' list of people, their links, and the roster."""

from collections.abc import Mapping
from functools import partial

from django.contrib import messages
from django.core import signing
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from arena.courses.rosters import Roster, Student
from hegemon.contests import changes, enrolment, exports, grades, personal_links, setup
from hegemon.contests.models import Contest, Member
from hegemon.lib import spreadsheets
from hegemon.lib.http import absolute_url, as_download
from hegemon.lib.refusals import Refused
from hegemon.web.contests.sheet_drafts import SheetDraft, forget_draft
from hegemon.web.contests.sheet_forms import RosterForm
from hegemon.web.shortcuts import UserRequest

from .common import consent, for_organisers, page


@for_organisers
def people(request: UserRequest, contest: Contest) -> HttpResponse:
    lines = grades.lines(contest)
    path = reverse("contest-open-invitation", args=[contest.invitation or "-"])
    return page(
        request,
        contest,
        "people",
        lines=lines,
        invited=sum(line.member.user is None for line in lines),
        entered=sum(line.entry is not None for line in lines),
        twins=enrolment.likely_twins(contest),
        has_resettable=personal_links.resettable(request.user, contest).exists(),
        invitation=absolute_url(request, path) if contest.invitation else "",
    )


@require_POST
@for_organisers
def set_invitation(request: UserRequest, contest: Contest) -> HttpResponse:
    setup.set_invitation(request.user, contest, is_on="off" not in request.POST)
    return redirect("contest-people", contest.slug)


@for_organisers
def invitations(request: UserRequest, contest: Contest) -> HttpResponse:
    waiting = contest.members.filter(user=None).order_by("pk")
    paths = {member: personal_links.invitation_path(member) for member in waiting}
    return _sheet_of_links(request, f"{contest.slug}-invitations.csv", paths)


@require_POST
@for_organisers
def reset_links(request: UserRequest, contest: Contest) -> HttpResponse:
    paths = personal_links.all_reset_paths(request.user, contest)
    return _sheet_of_links(request, f"{contest.slug}-password-resets.csv", paths)


@for_organisers
def roster(request: UserRequest, contest: Contest) -> HttpResponse:
    draft = SheetDraft(request, contest, "roster", RosterForm)
    if draft.next_page:
        return redirect(draft.next_page)
    shown = _preview(request, contest, draft.roster) if draft.roster else {}
    return page(request, contest, "roster", **draft.context, **shown)


def _preview(request: UserRequest, contest: Contest, roster: Roster) -> dict[str, object]:
    plan = enrolment.plan(contest, roster.students)
    students = [step.student for step in plan.steps]
    listed = {row for step in plan.steps for row in (step.member, step.twin)}
    members = contest.members.select_related("user").order_by("pk")
    return {
        "steps": plan.steps,
        "counts": dict(plan.counts),
        "problems": sorted([*roster.problems, *plan.problems]),
        "notes": roster.notes + plan.notes,
        "unlisted": [member for member in members if member not in listed],
        "preview": changes.dry_run(partial(enrolment.enrol, request.user, contest, students)),
        # What is imported is what this page shows, whatever another tab has previewed since.
        "previewed": signing.dumps(students, salt=_salt(contest), compress=True),
    }


@require_POST
@for_organisers
def import_roster(request: UserRequest, contest: Contest) -> HttpResponse:
    try:
        rows = signing.loads(request.POST.get("previewed", ""), salt=_salt(contest))
    except signing.BadSignature:
        raise Refused("This is not a preview of this contest's roster. Preview it again.") from None
    plan = enrolment.enrol(request.user, contest, map(Student._make, rows), consent(request))
    forget_draft(request, "roster")
    new, changed = plan.counts["new"], plan.counts["changed"]
    news = f"Imported: {new} new, {changed} changed."
    messages.success(request, news if new or changed else "These rows were imported already.")
    for line, problem in plan.problems[:10]:
        messages.warning(request, f"Line {line} no longer fits, and was left out. {problem}")
    return redirect("contest-people", contest.slug)


def _salt(contest: Contest) -> str:
    return f"roster of contest {contest.pk}"


def _sheet_of_links(request: UserRequest, name: str, paths: Mapping[Member, str]) -> HttpResponse:
    rows = [
        [*exports.person(member), absolute_url(request, path)] for member, path in paths.items()
    ]
    content = spreadsheets.as_csv([(*exports.PERSON, "Link"), *rows])
    return as_download(HttpResponse(content, spreadsheets.CSV_TYPE), name)
