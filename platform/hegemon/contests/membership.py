"""`place`: the one verb that changes who is in a contest, and in which team.

Joining, claiming, moving, merging, importing and removing all go through it. It keeps these true:

- A person has one row, and no two rows share a student ID, an email or a username.
- An extension stays with its person. A team's deadline is the latest of its members'.
- The accounts that own a team's bots are those of its members, and no team is over its size.
- Whoever leaves a team cannot come back by its link.
"""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import count

from django.db.models import Count

from hegemon.accounts.models import Team
from hegemon.bots.models import NAME_LENGTH, Bot
from hegemon.lib.refusals import Refused

from . import practice
from .models import Contest, Member, Registration, new_code
from .previews import Change

IDENTITIES = {"student_id": "student ID", "email": "email", "username": "username"}
DETAILS = {"name": "name"} | IDENTITIES


class Destination(Enum):
    NOWHERE = "stays where they are"
    ALONE = "to a team of their own"
    OUT = "leaves the contest"


@dataclass
class Placement:
    member: Member
    """Unsaved for a newcomer. Its other fields, such as the account, are saved as they are."""
    to: Registration | Destination = Destination.NOWHERE
    details: Mapping[str, str] = field(default_factory=dict)
    twin: Member | None = None
    """A second row of the same person. Its account and its extension pass to `member`."""
    brings_bots: bool = False
    """If they leave a team of one for a team that has no bot."""


def place(change: Change, placements: Sequence[Placement]) -> None:
    """All at once, so that two people can swap between full teams."""
    contest = change.contest
    visited = {each.member: _update(change, each) for each in placements if each.member.pk}
    touched = {team.pk: team for teams in visited.values() for team in teams}
    newcomers = [
        each for each in placements if each.member.pk is None and each.to != Destination.OUT
    ]
    for each in newcomers:
        for name, value in each.details.items():
            setattr(each.member, name, value)
        if isinstance(each.to, Registration):
            each.member.registration = each.to
    # One without an account changes nothing for a team, unless it had nobody to play for.
    deserted = contest.registrations.filter(members=None, team__bots__isnull=False)
    touched |= {team.pk: team for team in deserted.filter(pk__in=_teams_joined(newcomers))}
    Member.objects.bulk_create(each.member for each in newcomers)

    _require_own_identities(contest, placements)
    _require_room(contest, _teams_joined(placements))
    # Every bot's lock comes before the ladder's, as it does when a check ends.
    bots = Bot.objects.filter(owner__in=[team.team_id for team in touched.values()])
    list(bots.select_for_update(no_key=True).order_by("pk"))
    for member, teams in visited.items():
        for former in teams - {member.registration}:
            _bring_submissions(change, member, former)
    for pk in sorted(touched):
        update_team(contest.registrations.get(pk=pk))


def update_team(registration: Registration) -> None:
    """Bring all that follows from a team's members in line with them."""
    team, members = registration.team, list(registration.members.order_by("pk"))
    if not (members or registration.disqualified or team.bots.exists()):
        team.delete()
        return
    joined = [member for member in members if member.user]
    team.members.set(member.user_id for member in joined if member.user_id)
    if joined and registration.has_stand_in_name:
        team.name = _own_team_name(joined[0])
        team.save(update_fields=["name"])
    extensions = [member.extension for member in members if member.extension]
    registration.extension = max(extensions, default=None)
    registration.save(update_fields=["extension"])
    practice.update_ladder(registration)


def team_after_merge(member: Member, twin: Member) -> Registration | None:
    """The roster's team, unless the account is bound to the one that it is in."""
    listed, own = member.registration, twin.registration
    if listed is None or own is None:
        return listed or own
    if own.disqualified or listed.disqualified:
        return own if own.disqualified else listed
    shares_code = own.team.bots.exists() and own.members.count() > 1
    return own if shares_code or listed.has_stand_in_name else listed


def hand_on_extension(member: Member) -> None:
    """Before a row goes with its account: the teammates keep the deadline that they worked to."""
    if member.extension and member.registration:
        member.registration.members.exclude(extension__gte=member.extension).update(
            extension=member.extension
        )


def replace_link(registration: Registration) -> None:
    Registration.objects.filter(pk=registration.pk).update(invitation=new_code())


def by_name(contest: Contest) -> dict[str, Registration]:
    """A team that has renamed itself is still found by the roster's name for it."""
    teams = list(contest.registrations.select_related("team"))
    listed = {comparable_name(team.roster_name): team for team in teams if team.roster_name}
    return {comparable_name(team.team.name): team for team in teams} | listed


def comparable_name(name: str) -> str:
    """Names that differ only in case, or in the width of their letters, are one team's."""
    return unicodedata.normalize("NFKC", name).casefold()


def register(contest: Contest, name: str, roster_name: str = "") -> Registration:
    team = Team.objects.create(name=name)
    return contest.registrations.create(team=team, roster_name=roster_name)


def _update(change: Change, placement: Placement) -> set[Registration]:
    """Returns the teams that the person was in, and is in."""
    member, twin, to = placement.member, placement.twin, placement.to
    used = (twin or member).registration
    teams = {team for team in (member.registration, used) if team}
    if to == Destination.OUT:
        change.record(f"removed {member} from the contest")
        Member.objects.filter(pk=member.pk).delete()
        member.registration = None
    else:
        if twin:
            _merge(change, member, twin)
        _correct(change, member, placement.details)
        if to != Destination.NOWHERE:
            _move(change, member, to if isinstance(to, Registration) else None)
        member.save()

    team = member.registration
    if used and used != team:
        replace_link(used)
        if team and (twin or placement.brings_bots):
            _bring_bots(change, used, team)
    return teams | ({team} if team else set())


def _merge(change: Change, member: Member, twin: Member) -> None:
    listed, team = member.registration, team_after_merge(member, twin)
    if listed and team != listed and not listed.has_stand_in_name:
        cause = "is disqualified" if team and team.disqualified else "shares uploaded code"
        change.warnings.append(
            f"The roster has {member} in the team {listed}. They stay in {team}, because it "
            f"{cause}. An organiser can move them."
        )
        change.record(f"left {member} in the team {team}, and not in the roster's team {listed}")
    elif twin.registration and twin.registration != team:
        change.warnings.append(f"{member} leaves the team {twin.registration} for {team}.")
        change.record(f"put {member} in the team {team}, out of {twin.registration}")
    change.record(f"merged the row of the account {twin.user} into the place of {member}")
    change.merged[member.pk] = twin.pk
    member.user, member.registration = twin.user, team
    member.extension = max(filter(None, (member.extension, twin.extension)), default=None)
    for name in DETAILS:
        setattr(member, name, getattr(member, name) or getattr(twin, name))
    twin.submissions.update(member=member)
    Member.objects.filter(pk=twin.pk).delete()


def _correct(change: Change, member: Member, details: Mapping[str, str]) -> None:
    for name, value in details.items():
        if (before := getattr(member, name)) != value:
            change.record(f'changed the {DETAILS[name]} of {member}: "{before}" to "{value}"')
            setattr(member, name, value)


def _move(change: Change, member: Member, team: Registration | None) -> None:
    former = member.registration
    if former and (former == team or (team is None and former.members.count() == 1)):
        return
    if team:
        change.record(f"put {member} in the team {team}{f', out of {former}' if former else ''}")
    elif former:
        change.record(f"put {member} in a team of their own, out of {former}")
    member.registration = team or register(change.contest, _own_team_name(member))


def _bring_bots(change: Change, former: Registration, team: Registration) -> None:
    """Not if the new team has bots, the old one has members, or either is disqualified."""
    if former.disqualified or team.disqualified or former.members.exists():
        return
    if not team.team.bots.exists() and former.team.bots.update(owner=team.team):
        Registration.objects.filter(pk=team.pk).update(chosen=former.chosen_id)
        change.record(f"passed the bots of {former} to the team {team}")


def _bring_submissions(change: Change, member: Member, former: Registration) -> None:
    """Out of a team that is left empty, so that teams can be made before or after a load."""
    team = member.registration
    if team is None or change.contest.concluded or former.disqualified or former.members.exists():
        return
    for bot in former.team.bots.filter(versions__submission__member=member).distinct():
        taken = set(team.team.bots.values_list("name", flat=True))
        bot.owner, bot.name = team.team, next(n for n in _numbered(bot.name) if n not in taken)
        bot.save(update_fields=["owner", "name"])
        change.record(f"passed the submissions of {member} to the team {team}")


def _numbered(stem: str) -> Iterator[str]:
    return (f"{stem[: NAME_LENGTH - 6]} {number}" if number > 1 else stem for number in count(1))


def _own_team_name(member: Member) -> str:
    # The account's name, because other entrants must not see a roster's names.
    stem = member.user.username[: NAME_LENGTH - 6] if member.user else member.stand_in_name
    taken = by_name(member.contest)
    return next(name for name in _numbered(stem) if comparable_name(name) not in taken)


def _teams_joined(placements: Sequence[Placement]) -> set[int]:
    return {each.to.pk for each in placements if isinstance(each.to, Registration)}


def _require_room(contest: Contest, team_ids: set[int]) -> None:
    teams = contest.registrations.filter(pk__in=team_ids).annotate(size=Count("members"))
    if full := teams.filter(size__gt=contest.team_size).first():
        raise Refused(f"{full} is full: the team size is {contest.team_size}.")


def _require_own_identities(contest: Contest, placements: Sequence[Placement]) -> None:
    given = {
        (name, comparable_name(value)): each.member
        for each in placements
        for name, value in each.details.items()
        if value and name in IDENTITIES
    }
    for other in contest.members.select_related("user") if given else ():
        for name, label in IDENTITIES.items():
            if given.get((name, comparable_name(value := getattr(other, name))), other) != other:
                raise Refused(f"{other} has the {label} {value}. Correct one of the two.")
