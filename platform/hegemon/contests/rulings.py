"""What organisers decide about a team, and the conclusion of a contest."""

from collections.abc import Mapping
from datetime import datetime

from django.utils import timezone

from arena.text import counted
from hegemon.accounts.models import User
from hegemon.lib.refusals import Refused
from hegemon.lib.times import as_utc_text
from hegemon.rankings.publishing import refit
from hegemon.tournaments import rulings as tournaments
from hegemon.tournaments.models import Tournament

from . import entering, milestones, practice, setup, teams
from .changes import changing
from .grades import final_places, latest_final, unlike_the_final
from .joining import team_of
from .membership import Placement, place
from .models import Contest, FinalRequest, Member, Milestone, Registration, Submission
from .previews import EXTENSION, Change, Consent


def extend(
    who: User,
    member: Member,
    until: datetime | None,
    reason: str = "",
    consent: Consent | None = None,
) -> str:
    """Give a person a deadline of their own, or with None take it back. Returns what happened."""
    with changing(who, member.contest, consent) as change:
        contest = change.contest
        contest.require_unconcluded()
        member = teams.reloaded_member(contest, member)
        usual = contest.on_time_until
        if until is not None and until <= usual:
            term = "deadline" if usual == contest.deadline else "due time"
            raise Refused(f"An extension must end after the {term}, {as_utc_text(usual)}.")
        if until == member.extension:
            state = "already has this extension" if until else "has no extension to take back"
            return f"{member} {state}, so nothing changed.{_deadline_in_force(member)}"

        if until is None:
            act = f"took back the extension of {member}"
        elif member.extension and until < member.extension:
            act = f"shortened the extension of {member} to {as_utc_text(until)}"
        else:
            act = f"extended the deadline of {member} to {as_utc_text(until)}"
        change.record(f"{act}: {reason}" if reason else act)
        change.expect(team_of(change, member).members.all(), EXTENSION)
        member.extension = until
        place(change, [Placement(member)])
        return f"You {act}.{_deadline_in_force(teams.reloaded_member(contest, member))}"


def answer(
    who: User,
    contest: Contest,
    answers: Mapping[Submission, datetime | str],
    consent: Consent | None = None,
) -> None:
    """Say when loaded submissions arrived: each with a time, or a `Timing`."""
    with changing(who, contest, consent) as change:
        for submission, arrival in answers.items():
            submission.is_answered = True
            submission.set_arrival(arrival)
            change.record(f"gave the arrival of {submission}: {setup.shown(arrival)}")
        versions = [submission.version for submission in answers]
        change.expect(contest.members.filter(registration__team__bots__versions__in=versions))


def remove_milestone(who: User, milestone: Milestone, consent: Consent | None = None) -> None:
    """The button itself says that its scores go. A total that changes needs a preview."""
    with changing(who, milestone.contest, consent, compare=bool(milestone.points)):
        milestones.remove(who, milestone)


def _deadline_in_force(member: Member) -> str:
    """Empty if the person's own extension says it all."""
    team = member.registration
    if team is None:
        return ""
    if team.disqualified:
        return " The team is disqualified, so it cannot upload."
    if team.extension != member.extension and team.deadline > member.contest.deadline:
        holders = " and ".join(map(str, team.members.filter(extension=team.extension)))
        return (
            f" The team's deadline is {as_utc_text(team.deadline)}, by the extension of {holders}."
        )
    if member.extension and member.extension <= member.contest.deadline:
        return " The late penalty starts then. Uploads still end at the contest's deadline."
    if member.extension and member.extension < timezone.now():
        return " That time has passed, so they cannot upload now."
    return " Their team shares it." if member.extension and team.members.count() > 1 else ""


def disqualify(who: User, member: Member, reason: str, consent: Consent | None = None) -> None:
    with changing(who, member.contest, consent, reason=reason) as change:
        registration = _team_ruled_on(change, member)
        if registration.disqualified:
            raise Refused(f"{registration} is disqualified already.")
        tournaments.disqualify_team(registration.team, reason)
        _set_disqualified(registration, reason)
        change.record(f"disqualified {registration}: {reason}")
    refit(change.contest.ladder)


def reinstate(
    who: User, member: Member, reason: str, consent: Consent | None = None
) -> list[Tournament]:
    """Returns the tournaments that have gone on without the team, and in which it stays out."""
    with changing(who, member.contest, consent, reason=reason) as change:
        registration = _team_ruled_on(change, member)
        if not registration.disqualified:
            raise Refused(f"{registration} is not disqualified.")
        too_late = tournaments.reinstate_team(registration.team)
        _set_disqualified(registration, "")
        change.record(f"reinstated {registration}: {reason}")
        for each in too_late:
            change.contest.record(None, f"left {registration} out of {each}, which had gone on")
    refit(change.contest.ladder)
    return too_late


def obstacles_to_conclusion(contest: Contest) -> list[str]:
    if reason := entering.why_still_open(contest.deadline):
        return [f"Entrants {reason}."]
    obstacles = [f"{team} {reason}." for team, reason in entering.unsettled(contest).items()]
    trials = milestones.statuses(contest, entering.entries(contest)).values()
    if pending := sum(trial.is_pending for row in trials for trial in row):
        obstacles.append(f"Grading is in progress, with {counted(pending, 'measurement')} to go.")
    if FinalRequest.objects.filter(contest=contest, problem="").exists():
        obstacles.append("A final is waiting to be announced.")
    unfinished = contest.ladder.tournaments.all().unfinished()
    return obstacles + [f"The tournament {each} is not over." for each in unfinished]


def warnings_before_conclusion(contest: Contest) -> list[str]:
    if latest_final(contest) is None:
        return ["No final has been played, so nobody will have a final rank."]
    if changed := unlike_the_final(entering.entries(contest), final_places(contest)):
        names = ", ".join(map(str, changed))
        return [
            f"These teams' current entries did not play in the final: {names}. "
            "To rank them, hold another final first."
        ]
    return []


def conclude(who: User, contest: Contest, consent: Consent | None = None) -> None:
    """End all play, lift the freeze, and publish the secret and the games behind the grades."""
    with changing(who, contest, consent, compare=False) as change:
        contest = change.contest
        contest.require_unconcluded()
        if obstacles := obstacles_to_conclusion(contest):
            raise Refused("\n".join(["The contest cannot be concluded yet.", *obstacles]))
        if warnings := warnings_before_conclusion(contest):
            change.warnings += [*warnings, "Concluding the contest cannot be undone."]
        setup.change(who, contest, {"freezes": None})
        Contest.objects.filter(pk=contest.pk).update(concluded=True)
        FinalRequest.objects.filter(contest=contest).delete()
        practice.close_ladder(contest)
        change.record(f"concluded the contest, and published its secret, {contest.secret}")


def _team_ruled_on(change: Change, member: Member) -> Registration:
    registration = team_of(change, teams.reloaded_member(change.contest, member))
    change.expect(registration.members.all())
    return registration


def _set_disqualified(registration: Registration, reason: str) -> None:
    registration.disqualified = reason
    registration.save(update_fields=["disqualified"])
    practice.update_ladder(registration)
    registration.contest.ladder.revise()
    if registration.contest.has_frozen_table:
        practice.publish_frozen_table(registration.contest)
