"""Who may take a place in a contest, or change teams in it. `membership.place` does the work."""

from http import HTTPStatus

from django.db import transaction
from django.utils import timezone

from hegemon.accounts.models import Team, User
from hegemon.bots.naming import clean_name
from hegemon.lib.refusals import Refused

from .changes import changing
from .joining import join, registration_of, team_of, verified_places
from .membership import Destination, Placement, by_name, comparable_name, place
from .models import Contest, Member, Registration
from .previews import Consent, Unconfirmed

# What entrants do


@transaction.atomic
def claim(
    user: User, member: Member, *, made_account: bool = False, consent: Consent | None = None
) -> None:
    """Take the roster's place that a personal link names."""
    contest = member.contest.lock()
    member = reloaded_member(contest, member)
    if member.user == user:
        return
    if member.user is not None:
        raise Refused("Someone has used this link. If it was not you, tell an organiser.")
    # They may have come in by the general link first, and even have uploaded.
    twin = contest.members.filter(user=user).first()
    if twin and twin.name:
        raise Refused(f"You are in {contest} as {twin}. This link is for {member}.")
    with changing(user, contest, consent, by_entrant=True, compare=twin is not None) as change:
        member.user, member.made_account = user, made_account
        change.record(f"took the place of {member}")
        place(change, [Placement(member, twin=twin)])


def claim_verified(user: User) -> dict[Contest, bool]:
    """Take the places that rosters have for the user's verified addresses.

    Says for each whether it is taken. One that would change a team or a grade waits for consent.
    """
    outcomes = {}
    for member in verified_places(user).select_related("contest"):
        try:
            claim(user, member, consent=Consent())
            outcomes[member.contest] = True
        except Unconfirmed:
            outcomes[member.contest] = False
        except Refused:  # they have another place, or only an organiser can merge the two now
            continue
    return outcomes


@transaction.atomic
def name_team(user: User, contest: Contest, name: str) -> None:
    registration, name = registration_of(user, contest), clean_name(name)
    _require_before_deadline(registration)
    if by_name(contest).get(comparable_name(name)) not in (None, registration):
        raise Refused(f"There is already a team called {name}. Choose another name.")
    if name != registration.team.name:
        contest.record(user, f"renamed the team {registration} to {name}")
        Team.objects.filter(pk=registration.team_id).update(name=name)


def join_team(user: User, registration: Registration, consent: Consent | None = None) -> None:
    """The user must already be in a private contest: a team's link is no way in."""
    with changing(user, registration.contest, consent, by_entrant=True) as change:
        member = join(user, change.contest)
        if member.registration == registration:
            return
        team = team_with_link(change.contest, registration.invitation)
        _require_before_deadline(team)
        if team.disqualified:
            raise Refused(f"{team} is disqualified. Join another team.")
        _require_free_to_go(member)
        if not (member.registration and member.registration.extension):
            change.expect([member])  # they have nothing to lose
        place(change, [Placement(member, team)])


def team_with_link(contest: Contest, code: str) -> Registration:
    if team := contest.registrations.filter(invitation=code).first():
        return team
    raise Refused(
        "This team link is old or incomplete. A team gets a new link whenever someone leaves "
        "it. Ask the team for its current link.",
        HTTPStatus.NOT_FOUND,
    )


def leave_team(user: User, contest: Contest, consent: Consent | None = None) -> None:
    with changing(user, contest, consent, by_entrant=True) as change:
        member = join(user, change.contest)
        _require_free_to_go(member)
        if member.registration is None or member.registration.members.count() == 1:
            raise Refused("You have no teammates, so there is no team to leave.")
        place(change, [Placement(member, Destination.ALONE)])


# What organisers do


def move(
    who: User, member: Member, registration: Registration | None, consent: Consent | None = None
) -> None:
    """With None, to a team of their own."""
    with changing(who, member.contest, consent) as change:
        if registration and not change.contest.registrations.contains(registration):
            raise Refused("That team has just lost its last member, and is gone. Choose another.")
        place(
            change,
            [Placement(reloaded_member(change.contest, member), registration or Destination.ALONE)],
        )


def swap(who: User, first: Member, second: Member, consent: Consent | None = None) -> None:
    with changing(who, first.contest, consent) as change:
        first, second = (
            reloaded_member(change.contest, first),
            reloaded_member(change.contest, second),
        )
        if first.registration == second.registration:
            raise Refused(f"{first} and {second} are not in different teams. Choose someone else.")
        teams = team_of(change, first), team_of(change, second)
        place(change, [Placement(first, teams[1]), Placement(second, teams[0])])


def merge(who: User, member: Member, twin: Member, consent: Consent | None = None) -> None:
    """Give a roster's unused place to someone who came in by the link for everybody."""
    with changing(who, member.contest, consent) as change:
        member, twin = (
            reloaded_member(change.contest, member),
            reloaded_member(change.contest, twin),
        )
        if member.user or not twin.is_off_roster:
            raise Refused("Only an unused place and an account that is on no roster can be merged.")
        change.warnings.append(f"The account {twin.user} takes the place of {member}.")
        place(change, [Placement(member, twin=twin)])


def remove(who: User, member: Member, consent: Consent | None = None) -> None:
    with changing(who, member.contest, consent) as change:
        change.expect([member])
        place(change, [Placement(reloaded_member(change.contest, member), Destination.OUT)])


def reloaded_member(contest: Contest, member: Member) -> Member:
    """The row as it is, now that the contest is locked."""
    if found := contest.members.filter(pk=member.pk).first():
        return found
    raise Refused(f"{member} is no longer in the contest.", HTTPStatus.NOT_FOUND)


def _require_free_to_go(member: Member) -> None:
    """Otherwise someone could copy a team's source and leave, or escape a ruling."""
    if present := member.registration:
        _require_before_deadline(present)
        if present.disqualified or present.team.bots.exists():
            cause = "is disqualified" if present.disqualified else "has uploaded a bot"
            raise Refused(f"Your current team {cause}, so only an organiser can move you.")


def _require_before_deadline(registration: Registration) -> None:
    if timezone.now() > registration.deadline or registration.contest.concluded:
        raise Refused("Teams are fixed at the deadline. Ask an organiser.", HTTPStatus.FORBIDDEN)
