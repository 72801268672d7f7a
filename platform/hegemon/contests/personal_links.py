"""The links that organisers hand out where the site has no mail."""

from http import HTTPStatus

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from arena.text import counted
from hegemon.accounts.models import User
from hegemon.accounts.secret_links import password_reset_path
from hegemon.lib.refusals import Refused

from .membership import Placement, place, replace_link
from .models import Contest, Member, new_code
from .previews import Change


def invitation_path(member: Member) -> str:
    return reverse("contest-invitation", args=[member.invitation])


def resettable(who: User, contest: Contest) -> QuerySet[Member]:
    """Those whose account this roster made, and with which `who` would gain nothing elsewhere."""
    if not settings.PASSWORDS:
        return contest.members.none()
    elsewhere = Member.objects.exclude(contest__in=Contest.objects.organised_by(who))
    return contest.members.filter(
        ~Exists(elsewhere.filter(user=OuterRef("user"))),
        made_account=True,
        user__socialaccount=None,  # its address would claim places in other contests
        user__is_active=True,
        user__is_staff=False,
        user__is_superuser=False,
        user__organised_contests=None,
    ).select_related("user")


def reset_path(who: User, member: Member) -> str:
    if member.user is None or not resettable(who, member.contest).contains(member):
        raise Refused(
            f"The account of {member} was not made by this roster, or has other permissions, so "
            "you cannot reset its password. Give them a new invitation instead: they keep their "
            "team and its bots.",
            HTTPStatus.FORBIDDEN,
        )
    member.contest.record(who, f"made a password-reset link for {member}")
    return password_reset_path(member.user)


def all_reset_paths(who: User, contest: Contest) -> dict[Member, str]:
    members = resettable(who, contest).order_by("pk")
    paths = {member: password_reset_path(member.user) for member in members if member.user}
    contest.record(who, f"made password-reset links for {counted(len(paths), 'account')}")
    return paths


@transaction.atomic
def invite_again(who: User, member: Member) -> None:
    """Detach a place from its account and its old link, in case either is lost or stolen."""
    contest = member.contest.lock()
    member.refresh_from_db()
    account = f", and took the account {member.user} off it" if member.user else ""
    contest.record(who, f"made a new invitation to the place of {member}{account}")
    if member.user and member.registration:
        replace_link(member.registration)
    member.name = str(member)
    member.user, member.made_account, member.invitation = None, False, new_code()
    place(Change(who, contest), [Placement(member)])
