"""An entrant's own page: the team, its uploads and its entry."""

from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from hegemon import access
from hegemon.bots.models import Version
from hegemon.contests import arrivals, entering, grades, milestones, teams
from hegemon.contests.models import Contest, Member, Registration
from hegemon.lib.http import absolute_url
from hegemon.lib.refusals import Refused
from hegemon.web.contests.forms import TeamNameForm
from hegemon.web.shortcuts import UserRequest, submitted

from .common import consent, for_users, page, refusals_into

_MAX_UPLOADS = 100
_INVITATION_FIRST = (
    "A team link works only for people who are already in its contest. First follow the "
    "invitation from your organiser, then open the team link again."
)


def team_context(contest: Contest, member: Member) -> dict[str, Any]:
    """For the team's members, and for organisers."""
    team = member.registration
    if team is None:
        return {"deadline": contest.deadline, "may_upload": member.may_upload}
    entry = entering.entries(contest).get(team)
    trials = milestones.statuses(contest, {team: entry})[team]
    uploads = arrivals.uploads(contest).filter(bot__owner=team.team).order_by(*arrivals.LAST_FIRST)
    versions = list(uploads.select_related("bot", "uploaded_by", "submission")[:_MAX_UPLOADS])
    return {
        "team": team,
        "teammates": team.members.select_related("user").order_by("pk"),
        "deadline": team.deadline,
        "may_upload": member.may_upload,
        "entry": entry,
        "days_late": grades.days_late(team, entry),
        "versions": versions,
        "has_submissions": any(hasattr(version, "submission") for version in versions),
        "trials": trials,
        "is_busy": any(trial.is_pending for trial in trials)
        or any(version.status == Version.Verdict.CHECKING for version in versions),
    }


@never_cache
@for_users
def team(request: UserRequest, contest: Contest) -> HttpResponse:
    member = contest.members.filter(user=request.user).first()
    if member is None:
        return redirect(contest)
    form = TeamNameForm(submitted(request), initial={"name": str(member.registration or "")})
    if form.is_valid():
        with refusals_into(form):
            teams.name_team(request.user, contest, form.cleaned_data["name"])
            messages.success(request, "The name is saved.")
            return redirect("contest-team", contest.slug)
    context = team_context(contest, member)
    if member.registration and member.registration.members.count() < contest.team_size:
        path = reverse("contest-join-team", args=[contest.slug, member.registration.invitation])
        context["team_link"] = absolute_url(request, path)
    return page(request, contest, "team", form=form, **context)


@require_POST
@for_users
def choose_entry(request: UserRequest, contest: Contest, version_id: int | None) -> HttpResponse:
    registration = _own_team(request, contest)
    versions = Version.objects.filter(bot__owner=registration.team)
    version = None if version_id is None else get_object_or_404(versions, pk=version_id)
    entering.choose_entry(request.user, registration, version)
    messages.success(request, f"Your entry is {version or 'your latest upload that passed'}.")
    return redirect("contest-team", contest.slug)


@never_cache
def join_team(request: HttpRequest, slug: str, code: str) -> HttpResponseBase:
    """Says the same for a hidden contest as for one that is not there."""
    if not access.contests(request.user).filter(slug=slug).exists():
        if request.user.is_authenticated:
            raise Refused(_INVITATION_FIRST, HTTPStatus.NOT_FOUND)
        messages.warning(request, f"Log in to join the team. {_INVITATION_FIRST}")
    return _join_team(request, slug, code=code)


@for_users
def _join_team(request: UserRequest, contest: Contest, code: str) -> HttpResponse:
    registration = teams.team_with_link(contest, code)
    if request.method != "POST":
        teammates = registration.members.select_related("user")
        return page(request, contest, "join_team", team=registration, teammates=teammates)
    teams.join_team(request.user, registration, consent(request))
    messages.success(request, f"You are in the team {registration}.")
    return redirect("contest-team", contest.slug)


@require_POST
@for_users
def leave_team(request: UserRequest, contest: Contest) -> HttpResponse:
    former = _own_team(request, contest)
    teams.leave_team(request.user, contest, consent(request))
    messages.success(request, f"You have left {former}.")
    return redirect("contest-team", contest.slug)


def _own_team(request: UserRequest, contest: Contest) -> Registration:
    return get_object_or_404(contest.registrations, members__user=request.user)
