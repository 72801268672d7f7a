"""A first place in a contest, and a first team in it. Neither can change a grade."""

from datetime import datetime
from http import HTTPStatus

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.utils import timezone

from hegemon.accounts import verified_addresses
from hegemon.accounts.models import User
from hegemon.lib.refusals import Refused

from .membership import Destination, Placement, place
from .models import Contest, Member, Registration
from .previews import Change


@transaction.atomic
def join(user: User, contest: Contest, asked: datetime | None = None) -> Member:
    """The caller has checked that the contest is public, or that the user is invited."""
    contest = contest.lock()
    if member := contest.members.filter(user=user).first():
        return member
    require_open_to_join(contest, asked)
    listed = verified_places(user).filter(contest=contest).first()
    member = listed or Member(contest=contest)
    member.user = user
    place(Change(user, contest), [Placement(member)])
    contest.record(
        user, f"took the place of {listed}, by a verified address" if listed else "joined"
    )
    return member


def verified_places(user: User) -> QuerySet[Member]:
    return places_for(verified_addresses.of_users([user])[user.pk])


def places_for(addresses: list[str]) -> QuerySet[Member]:
    """The unused places that rosters have for these verified addresses."""
    unused = Member.objects.filter(user=None).alias(address=Lower("email"))
    return unused.filter(address__in=addresses).order_by("pk")


def require_open_to_join(contest: Contest, asked: datetime | None = None) -> None:
    if (asked or timezone.now()) > contest.deadline:
        raise Refused(f"{contest} is closed. Ask an organiser to add you.", HTTPStatus.FORBIDDEN)


@transaction.atomic
def registration_of(user: User, contest: Contest, asked: datetime | None = None) -> Registration:
    """The user's team, which is a new team of one if they have none."""
    contest = contest.lock()
    member = contest.members.filter(user=user).first()
    if member is None and contest.is_private:
        raise Refused(f"Follow an invitation to {contest} first.", HTTPStatus.FORBIDDEN)
    return team_of(Change(user, contest), member or join(user, contest, asked))


def team_of(change: Change, member: Member) -> Registration:
    """An upload or a ruling needs a team."""
    if member.registration is None:
        place(change, [Placement(member, Destination.ALONE)])
    return change.contest.registrations.get(members=member)
