"""What organisers decide about a team, and the conclusion of a contest."""

from datetime import datetime

from django.db import transaction

from arena.text import counted
from hegemon.accounts.models import User
from hegemon.ladders.publishing import refit
from hegemon.refusals import Refused
from hegemon.times import spelled
from hegemon.tournaments import rulings as tournaments
from hegemon.tournaments.models import Tournament

from . import entering, milestones, practice, setup, teams
from .models import Contest, Member, Registration


@transaction.atomic
def extend(who: User, member: Member, until: datetime | None, reason: str = "") -> None:
    """Give the member's team a deadline of its own. None takes it back."""
    registration = _team_of(member)
    contest = registration.contest
    contest.require_unconcluded()
    if until is not None and until <= contest.deadline:
        raise Refused(f"An extension must end after the deadline, {spelled(contest.deadline)}.")
    registration.extension = until
    registration.save(update_fields=["extension"])
    act = f"extended the deadline of {registration} to {spelled(until)}" if until else ""
    act = act or f"took back the extension of {registration}"
    contest.record(who, f"{act}: {reason}" if reason else act)


def disqualify(who: User, member: Member, reason: str) -> None:
    with transaction.atomic():
        registration = _team_of(member)
        if registration.disqualified:
            raise Refused(f"{registration} is disqualified already.")
        tournaments.disqualify_team(registration.team, reason)
        _set_disqualified(registration, reason)
        registration.contest.record(who, f"disqualified {registration}: {reason}")
    refit(registration.contest.ladder)


def reinstate(who: User, member: Member, reason: str) -> list[Tournament]:
    """Returns the tournaments that have gone on without the team, and in which it stays out."""
    with transaction.atomic():
        registration = _team_of(member)
        contest = registration.contest
        if not registration.disqualified:
            raise Refused(f"{registration} is not disqualified.")
        too_late = tournaments.reinstate_team(registration.team)
        _set_disqualified(registration, "")
        contest.record(who, f"reinstated {registration}: {reason}")
        for tournament in too_late:
            contest.record(None, f"left {registration} out of {tournament}, which had gone on")
        if contest.concluded:  # and so left out of the tick
            milestones.measure(contest)
    refit(contest.ladder)
    return too_late


def obstacles_to_conclusion(contest: Contest) -> list[str]:
    if reason := entering.still_open(contest.deadline):
        return [f"Entrants {reason}."]
    obstacles = [f"{team} {reason}." for team, reason in entering.unsettled(contest).items()]
    trials = milestones.trials(contest, entering.entries(contest)).values()
    if pending := sum(trial.is_pending for row in trials for trial in row):
        obstacles.append(f"Grading is under way, with {counted(pending, 'measurement')} to go.")
    unfinished = contest.ladder.tournaments.all().unfinished()
    return obstacles + [f"The tournament {each} is not over." for each in unfinished]


@transaction.atomic
def conclude(who: User, contest: Contest) -> None:
    """Lift the freeze, and publish the secret and the games that the grades rest on."""
    contest = contest.lock()
    contest.require_unconcluded()
    if obstacles := obstacles_to_conclusion(contest):
        raise Refused("\n".join(["The contest cannot be concluded yet.", *obstacles]))
    setup.change(who, contest, {"freezes": None})
    Contest.objects.filter(pk=contest.pk).update(concluded=True)
    contest.record(who, f"concluded the contest, and published its secret, {contest.secret}")


def _team_of(member: Member) -> Registration:
    """Takes the contest's lock. A ruling can come before a first upload has made a team."""
    member = member.contest.lock().members.get(pk=member.pk)
    return member.registration or teams.team_of_one(member)


def _set_disqualified(registration: Registration, reason: str) -> None:
    registration.disqualified = reason
    registration.save(update_fields=["disqualified"])
    practice.update_ladder(registration)
    registration.contest.ladder.revise()
    if registration.contest.has_frozen_table:
        practice.publish_frozen_table(registration.contest)
