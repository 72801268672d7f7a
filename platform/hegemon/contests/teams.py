"""Joining a contest, and forming teams in it."""

from http import HTTPStatus
from itertools import count

from django.db import transaction
from django.utils import timezone

from hegemon.accounts.models import Team, User
from hegemon.bots.models import NAME_LENGTH
from hegemon.bots.uploads import clean_name
from hegemon.refusals import Refused

from .models import Contest, Member, Registration


@transaction.atomic
def join(user: User, contest: Contest, *, made_account: bool = False) -> Member:
    """The caller has seen to it that the contest is public, or that the user is invited."""
    contest = contest.lock()
    if member := contest.members.filter(user=user).first():
        return member
    if timezone.now() > contest.deadline:
        raise Refused(f"{contest} is closed. Ask an organiser to add you.", HTTPStatus.FORBIDDEN)
    return contest.members.create(user=user, made_account=made_account)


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
        made_account = earlier.made_account
        if earlier.registration and earlier.registration.team.bots.exists():
            _seat(member, earlier.registration)
        _seat(earlier, None)
        earlier.delete()
    member.user, member.made_account = user, made_account
    member.save()
    if member.registration:
        member.registration.team.members.add(user)


@transaction.atomic
def registration_of(user: User, contest: Contest) -> Registration:
    """The user's team, which is a new team of one if they have none."""
    contest = contest.lock()
    member = contest.members.filter(user=user).first()
    if member is None and contest.is_private:
        raise Refused(f"Follow an invitation to {contest} first.", HTTPStatus.FORBIDDEN)
    member = member or join(user, contest)
    return member.registration or team_of_one(member)


def team_of_one(member: Member) -> Registration:
    # The account's name, for a roster's names are not for other entrants to see.
    stem = (member.user.username if member.user else "entrant")[: NAME_LENGTH - 6]
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    free = next(name for name in names if not find_team(member.contest, name))
    registration = register(member.contest, free)
    _seat(member, registration)
    return registration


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
    if member.registration and member.registration.team.bots.exists():
        raise Refused("Your present team has uploaded a bot, so only an organiser can move you.")
    move(user, member, registration)


@transaction.atomic
def move(who: User, member: Member, registration: Registration | None) -> None:
    """With None, to a team of their own."""
    contest = member.contest.lock()
    if registration is None:
        registration = team_of_one(member)
    elif registration.members.exclude(pk=member.pk).count() >= contest.team_size:
        raise Refused(f"{registration} is full: the team size is {contest.team_size}.")
    else:
        _seat(member, registration)
    contest.record(who, f"put {member} in the team {registration}")


@transaction.atomic
def remove(who: User, member: Member) -> None:
    member.contest.lock().record(who, f"removed {member} from the contest")
    _seat(member, None)
    member.delete()


def find_team(contest: Contest, name: str) -> Registration | None:
    registrations = contest.registrations.select_related("team")
    return next((each for each in registrations if str(each).casefold() == name.casefold()), None)


def register(contest: Contest, name: str) -> Registration:
    return contest.registrations.create(team=Team.objects.create(name=name))


def _seat(member: Member, registration: Registration | None) -> None:
    former, member.registration = member.registration, registration
    member.save()
    if former and member.user:
        former.team.members.remove(member.user)
    if registration and member.user:
        registration.team.members.add(member.user)
    if former and not former.members.exists() and not former.team.bots.exists():
        former.team.delete()


def _require_before_deadline(registration: Registration) -> None:
    if timezone.now() > registration.deadline:
        raise Refused("Teams are fixed at the deadline. Ask an organiser.", HTTPStatus.FORBIDDEN)
