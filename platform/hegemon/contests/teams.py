"""Joining a contest, and forming teams in it."""

import unicodedata
from datetime import datetime
from http import HTTPStatus
from itertools import count

from django.db import transaction
from django.utils import timezone

from hegemon.accounts.models import Team, User
from hegemon.bots.models import NAME_LENGTH
from hegemon.bots.uploads import clean_name
from hegemon.refusals import Refused

from . import practice
from .models import Contest, Member, Registration


@transaction.atomic
def join(user: User, contest: Contest, asked: datetime | None = None) -> Member:
    """The caller has seen to it that the contest is public, or that the user is invited."""
    contest = contest.lock()
    if member := contest.members.filter(user=user).first():
        return member
    require_open_to_join(contest, asked)
    contest.record(user, "joined")
    return contest.members.create(user=user)


def require_open_to_join(contest: Contest, asked: datetime | None = None) -> None:
    if (asked or timezone.now()) > contest.deadline:
        raise Refused(f"{contest} is closed. Ask an organiser to add you.", HTTPStatus.FORBIDDEN)


@transaction.atomic
def claim(user: User, member: Member, *, made_account: bool = False) -> None:
    """Take the roster's place that a personal link names."""
    contest = member.contest.lock()
    member.refresh_from_db()
    if member.user == user:
        return
    if member.user is not None:
        raise Refused("Someone has used this link. If it was not you, tell an organiser.")
    # They may have come in by the general link first, and even have uploaded.
    if earlier := contest.members.filter(user=user).first():
        if earlier.name:
            raise Refused(f"You are in {contest} as {earlier}. This link is for {member}.")
        if _ties_of(earlier) > _ties_of(member):
            seat(member, earlier.registration)
        seat(earlier, None)
        earlier.delete()
    member.user, member.made_account = user, made_account
    member.save()
    if member.registration:
        team = member.registration.team
        team.members.add(user)
        if team.name == _stand_in_name(member):
            team.name = _own_team_name(member)
            team.save(update_fields=["name"])
    contest.record(user, f"took the place of {member}")


def _ties_of(member: Member) -> tuple[bool, bool, bool]:
    """How strongly a team holds this person, for when they turn out to be in two."""
    team = member.registration
    if team is None:
        return False, False, False
    return bool(team.disqualified), team.team.bots.exists(), team.members.count() > 1


@transaction.atomic
def registration_of(user: User, contest: Contest, asked: datetime | None = None) -> Registration:
    """The user's team, which is a new team of one if they have none."""
    contest = contest.lock()
    member = contest.members.filter(user=user).first()
    if member is None and contest.is_private:
        raise Refused(f"Follow an invitation to {contest} first.", HTTPStatus.FORBIDDEN)
    member = member or join(user, contest, asked)
    return member.registration or team_of_one(member)


def team_of_one(member: Member) -> Registration:
    registration = register(member.contest, _own_team_name(member))
    seat(member, registration)
    return registration


def _own_team_name(member: Member) -> str:
    # The account's name, for a roster's names are not for other entrants to see.
    stem = member.user.username[: NAME_LENGTH - 6] if member.user else _stand_in_name(member)
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    return next(name for name in names if not find_team(member.contest, name))


def _stand_in_name(member: Member) -> str:
    return f"not joined {member.pk}"


@transaction.atomic
def name_team(user: User, contest: Contest, name: str) -> None:
    registration, name = registration_of(user, contest), clean_name(name)
    _require_before_deadline(registration)
    if find_team(contest, name) not in (None, registration):
        raise Refused(f"There is already a team called {name}. Choose another name.")
    contest.record(user, f"renamed the team {registration} to {name}")
    Team.objects.filter(pk=registration.team_id).update(name=name)


@transaction.atomic
def join_team(user: User, registration: Registration) -> None:
    """The user must already be in a private contest: a team's link is no way in."""
    member = join(user, registration.contest)
    if member.registration == registration:
        return
    _require_before_deadline(registration)
    if registration.disqualified:
        raise Refused(f"{registration} is disqualified. Join another team.")
    _require_free_to_go(member)
    move(user, member, registration)


@transaction.atomic
def leave_team(user: User, contest: Contest) -> None:
    member = join(user, contest)
    _require_free_to_go(member)
    move(user, member, None)


@transaction.atomic
def move(who: User, member: Member, registration: Registration | None) -> None:
    """With None, to a team of their own."""
    contest = member.contest.lock()
    member.refresh_from_db()
    former = member.registration
    if former and (former == registration or (not registration and former.members.count() == 1)):
        return
    if registration is None:
        registration = team_of_one(member)
    elif registration.members.exclude(pk=member.pk).count() >= contest.team_size:
        raise Refused(f"{registration} is full: the team size is {contest.team_size}.")
    else:
        seat(member, registration)
    contest.record(who, f"put {member} in the team {registration}")


@transaction.atomic
def remove(who: User, member: Member) -> None:
    member.contest.lock().record(who, f"removed {member} from the contest")
    seat(member, None)
    member.delete()


def find_team(contest: Contest, name: str) -> Registration | None:
    return by_name(contest).get(folded(name))


def by_name(contest: Contest) -> dict[str, Registration]:
    return {folded(str(each)): each for each in contest.registrations.select_related("team")}


def folded(name: str) -> str:
    """Names that differ only in case, or in the width of their letters, are one team's."""
    return unicodedata.normalize("NFKC", name).casefold()


def register(contest: Contest, name: str) -> Registration:
    return contest.registrations.create(team=Team.objects.create(name=name))


def seat(member: Member, registration: Registration | None) -> None:
    former, member.registration = member.registration, registration
    member.save()
    if former and member.user:
        former.team.members.remove(member.user)
    if registration and member.user:
        registration.team.members.add(member.user)
    if registration:
        practice.update_ladder(registration)
    if former and not former.members.exists():
        if former.team.bots.exists():
            practice.update_ladder(former)
        elif not former.disqualified:
            former.team.delete()


def _require_free_to_go(member: Member) -> None:
    """Or one could look at a team's source and take it along, or walk away from a ruling."""
    if present := member.registration:
        _require_before_deadline(present)
        if present.disqualified or present.team.bots.exists():
            cause = "is disqualified" if present.disqualified else "has uploaded a bot"
            raise Refused(f"Your present team {cause}, so only an organiser can move you.")


def _require_before_deadline(registration: Registration) -> None:
    if timezone.now() > registration.deadline:
        raise Refused("Teams are fixed at the deadline. Ask an organiser.", HTTPStatus.FORBIDDEN)
