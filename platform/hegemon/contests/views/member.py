"""The organisers' page of one person, with the rulings on their team."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from hegemon.contests import enrolment, links, rulings, teams
from hegemon.contests.forms import DetailsForm, ExtensionForm, MoveForm, ReasonForm
from hegemon.contests.models import Contest, Member
from hegemon.web import UserRequest, absolute_url

from .common import for_organisers, page, posted, refusals_into
from .team import team_context


@for_organisers
def member(request: UserRequest, contest: Contest, member_id: int) -> HttpResponse:
    member = get_object_or_404(contest.members, pk=member_id)
    act, team = request.POST.get("act"), member.registration
    details = {"name": str(member), "student_id": member.student_id, "email": member.email}
    extension = {"until": team.extension if team else None, "time_zone": contest.time_zone}
    forms = {
        "details": DetailsForm(posted(request, "details"), initial=details),
        "move": MoveForm(contest, posted(request, "move"), initial={"team": team}),
        "extend": ExtensionForm(posted(request, "extend"), initial=extension),
        "disqualify": ReasonForm(posted(request, "disqualify")),
        "reinstate": ReasonForm(posted(request, "reinstate")),
    }
    if act in forms and forms[act].is_valid():
        with refusals_into(forms[act]):
            messages.success(request, _carry_out(request, member, act, forms[act].cleaned_data))
            return redirect(member)

    link = ""
    if member.user is None:
        link = links.invitation_path(member)
    elif act == "reset":
        link = links.reset_path(request.user, member)
    return page(
        request,
        contest,
        "member",
        member=member,
        link=link and absolute_url(request, link),
        may_reset=links.resettable(request.user, contest).contains(member),
        **{f"{name}_form": form for name, form in forms.items()},
        **team_context(contest, member),
    )


def _carry_out(request: UserRequest, member: Member, act: str, data: dict[str, Any]) -> str:
    """Returns the news."""
    who = request.user
    match act:
        case "details":
            enrolment.correct(who, member, data)
            return "The details are saved."
        case "move":
            teams.move(who, member, data["team"])
            return f"{member} is in the team {member.registration}."
        case "extend":
            rulings.extend(who, member, data["until"], data["note"])
            return "The deadline is extended." if data["until"] else "The extension is taken back."
        case "disqualify":
            rulings.disqualify(who, member, data["reason"])
            return "The team is disqualified, and the tables are recomputed."
        case _:
            for tournament in rulings.reinstate(who, member, data["reason"]):
                messages.warning(
                    request,
                    f"{tournament} has gone on without the team, which stays out of it. "
                    "To let it play, hold another.",
                )
            return "The team is reinstated, and the tables are recomputed."


@require_POST
@for_organisers
def invite_again(request: UserRequest, contest: Contest, member_id: int) -> HttpResponse:
    member = get_object_or_404(contest.members, pk=member_id)
    links.invite_again(request.user, member)
    messages.success(request, f"Give {member} the new link below.")
    return redirect(member)


@require_POST
@for_organisers
def remove(request: UserRequest, contest: Contest, member_id: int) -> HttpResponse:
    member = get_object_or_404(contest.members, pk=member_id)
    news = f"{member} is no longer in the contest."
    if (team := member.registration) and team.team.bots.exists():
        news += f" To undo that, add them by roster, and on their page move them into {team}."
    teams.remove(request.user, member)
    messages.success(request, news)
    return redirect("contest-people", contest.slug)
