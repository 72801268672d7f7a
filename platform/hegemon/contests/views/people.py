"""The organisers' list of people, their links, and the roster."""

from collections import Counter
from collections.abc import Mapping

from django.contrib import messages
from django.core import signing
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from arena.rosters import Student
from hegemon.contests import enrolment, exports, grades, links, setup, sheets
from hegemon.contests.forms import RosterForm
from hegemon.contests.models import Contest, Member
from hegemon.refusals import Refused
from hegemon.web import UserRequest, absolute_url, as_download, submitted

from .common import for_organisers, page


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
        has_resettable=links.resettable(request.user, contest).exists(),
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
    paths = {member: links.invitation_path(member) for member in waiting}
    return _sheet_of_links(request, f"{contest.slug}-invitations.csv", paths)


@require_POST
@for_organisers
def reset_links(request: UserRequest, contest: Contest) -> HttpResponse:
    paths = links.all_reset_paths(request.user, contest)
    return _sheet_of_links(request, f"{contest.slug}-password-resets.csv", paths)


@for_organisers
def roster(request: UserRequest, contest: Contest) -> HttpResponse:
    form = RosterForm(submitted(request), request.FILES or None)
    if not form.is_valid():
        return page(request, contest, "roster", form=form)
    read = form.cleaned_data["roster"]
    plan = enrolment.plan(contest, read.students)
    students = [step.student for step in plan.steps]
    return page(
        request,
        contest,
        "roster",
        form=form,
        steps=plan.steps,
        counts=dict(Counter(step.outcome for step in plan.steps)),
        problems=sorted(read.problems + plan.problems),
        notes=read.notes + plan.notes,
        # What is imported is what was previewed, and the file need not be sent again.
        previewed=signing.dumps(students, salt=_salt(contest), compress=True),
    )


@require_POST
@for_organisers
def import_roster(request: UserRequest, contest: Contest) -> HttpResponse:
    try:
        rows = signing.loads(request.POST.get("previewed", ""), salt=_salt(contest))
    except signing.BadSignature:
        raise Refused("This is not a preview of this contest's roster. Preview it again.") from None
    plan = enrolment.enrol(request.user, contest, map(Student._make, rows))
    counts = Counter(step.outcome for step in plan.steps)
    messages.success(request, f"Imported: {counts['new']} new, {counts['changed']} changed.")
    for line, problem in plan.problems[:10]:
        messages.warning(request, f"Line {line} no longer fits, and was left out. {problem}")
    return redirect("contest-people", contest.slug)


def _salt(contest: Contest) -> str:
    return f"roster of contest {contest.pk}"


def _sheet_of_links(request: UserRequest, name: str, paths: Mapping[Member, str]) -> HttpResponse:
    rows = [
        [*exports.person(member), absolute_url(request, path)] for member, path in paths.items()
    ]
    content = sheets.as_csv([(*exports.PERSON, "Link"), *rows])
    return as_download(HttpResponse(content, sheets.CSV_TYPE), name)
