"""The ways in: a public contest's button, the link for everybody, and a personal link."""

from collections.abc import Callable
from http import HTTPStatus

from allauth.account.forms import SignupForm
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from hegemon import access
from hegemon.accounts.models import User
from hegemon.contests import joining, teams
from hegemon.contests.models import Contest, Member
from hegemon.contests.previews import Unconfirmed
from hegemon.lib.refusals import Refused, client_identity, limit_rate
from hegemon.web.shortcuts import UserRequest, submitted

from .common import confirmation, consent, for_users

_DEAD_LINK = (
    "This invitation is used, replaced or incomplete. If you have used it, log in. "
    "If not, ask an organiser for a new one."
)


@require_POST
@for_users
def join(request: UserRequest, contest: Contest) -> HttpResponse:
    joining.join(request.user, contest)
    return _welcome(request, contest)


@never_cache
def open_invitation(request: HttpRequest, code: str) -> HttpResponse:
    contest = Contest.objects.filter(invitation=code).first()
    if contest is None:
        raise Refused(_DEAD_LINK, HTTPStatus.NOT_FOUND)
    if request.user.pk and contest.members.filter(user=request.user.pk).exists():
        return redirect(contest)
    joining.require_open_to_join(contest)
    return _invitation(request, contest, None, lambda user, _: joining.join(user, contest))


@never_cache
def personal_invitation(request: HttpRequest, code: str) -> HttpResponse:
    member = Member.objects.filter(invitation=code).select_related("contest").first()
    if member and member.user == request.user:
        return redirect(member.contest)
    if member is None or member.user:
        raise Refused(_DEAD_LINK, HTTPStatus.NOT_FOUND)

    def accept(user: User, is_new: bool) -> None:
        teams.claim(user, member, made_account=is_new, consent=consent(request))

    return _invitation(request, member.contest, member, accept)


def _invitation(
    request: HttpRequest,
    contest: Contest,
    member: Member | None,
    accept: Callable[[User, bool], object],
) -> HttpResponse:
    """Only a POST accepts, because mail filters and chat previews open links too.

    It makes an account even where sign-up is closed: that is how a closed site takes a class in.
    """
    context = {"contest": contest, "member": member}
    if isinstance(request.user, User):
        if request.method != "POST":
            is_organiser = access.organises(request.user, contest)
            return render(
                request, "contests/invitation.html", context | {"is_organiser": is_organiser}
            )
        try:
            accept(request.user, False)
        except Unconfirmed as stopped:
            return confirmation(request, request.user, contest, stopped, member)
        return _welcome(request, contest)

    if not settings.PASSWORDS:
        return render(request, "contests/invitation.html", context)
    initial = (
        {"username": member.username.partition("@")[0], "email": member.email} if member else {}
    )
    form = SignupForm(submitted(request), initial=initial)
    if not form.is_valid():
        return render(request, "contests/invitation.html", context | {"form": form})
    limit_rate("sign-up", client_identity(request), settings.SIGNUPS_PER_HOUR, 3600)
    with transaction.atomic():
        user = form.save(request)
        accept(user, True)
    login(request, user)
    return _welcome(request, contest)


def _welcome(request: HttpRequest, contest: Contest) -> HttpResponse:
    messages.success(request, f"You are in {contest}.")
    return redirect(contest)
