"""The organisers' page of one person, with the rulings on their team."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from hegemon.contests import enrolment, personal_links, rulings, teams
from hegemon.contests.models import Contest, Member
from hegemon.lib.http import absolute_url
from hegemon.lib.times import as_utc_text
from hegemon.web.contests.forms import DetailsForm, ExtensionForm, MoveForm, PersonForm, ReasonForm
from hegemon.web.shortcuts import UserRequest

from .common import consent, for_organisers, page, posted, refusals_into
from .team import team_context


@for_organisers
def member(request: UserRequest, contest: Contest, member_id: int) -> HttpResponse:
    member = get_object_or_404(contest.members, pk=member_id)
    act, team = request.POST.get("act"), member.registration
    details = {"name": str(member), "student_id": member.student_id, "email": member.email}
    extension = {"until": member.extension, "time_zone": contest.time_zone}
    others = contest.members.select_related("user", "registration__team").exclude(pk=member.pk)
    others = others.order_by("name", "pk")
    off_roster = others.filter(pk__in=[each.pk for each in others if each.is_off_roster])
    forms = {
        "details": DetailsForm(posted(request, "details"), initial=details),
        "move": MoveForm(contest, posted(request, "move"), initial={"team": team}),
        "swap": PersonForm("Swap teams with", others, posted(request, "swap"), "swap"),
        "merge": PersonForm("Already here as", off_roster, posted(request, "merge"), "merge"),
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
        link = personal_links.invitation_path(member)
    elif act == "reset":
        link = personal_links.reset_path(request.user, member)
    return page(
        request,
        contest,
        "member",
        member=member,
        link=link and absolute_url(request, link),
        may_merge=member.user is None and off_roster.exists(),
        may_reset=personal_links.resettable(request.user, contest).contains(member),
        **{f"{name}_form": form for name, form in forms.items()},
        **team_context(contest, member),
    )


def _carry_out(request: UserRequest, member: Member, act: str, data: dict[str, Any]) -> str:
    """Returns the news."""
    who, agreed = request.user, consent(request)
    match act:
        case "details":
            enrolment.correct(who, member, data, agreed)
            return "The details are saved."
        case "move":
            teams.move(who, member, data["team"], agreed)
            return f"{_team_news(member)}."
        case "swap":
            teams.swap(who, member, data["person"], agreed)
            return f"{_team_news(member)}, and {_team_news(data['person'])}."
        case "merge":
            teams.merge(who, member, data["person"], agreed)
            return f"The account {data['person'].user} now has the place of {member}."
        case "extend":
            return rulings.extend(who, member, data["until"], data["note"], agreed)
        case "disqualify":
            rulings.disqualify(who, member, data["reason"], agreed)
            return "The team is disqualified, and the tables are recomputed."
        case _:
            for tournament in rulings.reinstate(who, member, data["reason"], agreed):
                messages.warning(
                    request,
                    f"{tournament} has continued without the team, which stays out of it. "
                    "To let it play, hold another.",
                )
            return "The team is reinstated, and the tables are recomputed."


def _team_news(member: Member) -> str:
    member.refresh_from_db()
    team = member.registration
    is_own = team is None or team.has_stand_in_name
    return f"{member} is in {'a team of their own' if is_own else f'the team {team}'}"


@require_POST
@for_organisers
def invite_again(request: UserRequest, contest: Contest, member_id: int) -> HttpResponse:
    member = get_object_or_404(contest.members, pk=member_id)
    personal_links.invite_again(request.user, member)
    messages.success(request, f"Give {member} the new link below.")
    return redirect(member)


@require_POST
@for_organisers
def remove(request: UserRequest, contest: Contest, member_id: int) -> HttpResponse:
    member = get_object_or_404(contest.members, pk=member_id)
    news = f"{member} is no longer in the contest."
    if (team := member.registration) and team.team.bots.exists():
        news += f" To undo that, add them by roster, and on their page move them into {team}."
    if member.extension:
        news += f" Their extension to {as_utc_text(member.extension)} went with them."
    teams.remove(request.user, member, consent(request))
    messages.success(request, news)
    return redirect("contest-people", contest.slug)
