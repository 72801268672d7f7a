"""Taking a roster into a contest. The preview and the import work from the same plan."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from arena.courses.rosters import RosterProblem, Student
from hegemon.accounts import verified_addresses
from hegemon.accounts.models import User
from hegemon.bots.naming import clean_name
from hegemon.lib.refusals import Refused

from . import membership, teams
from .changes import changing
from .membership import DETAILS, IDENTITIES, Destination, Placement, comparable_name
from .models import Contest, Member, Registration
from .previews import Consent


class EnrolmentStep(NamedTuple):
    student: Student
    member: Member | None
    """Who they are, if the contest has them already."""
    changes: dict[str, str]
    team: str
    """The team to put them in, if that is a change."""
    present: Registration | None = None
    """The team that they are in without this row."""
    twin: Member | None = None
    """A second row of theirs, made by the link for everybody."""

    @property
    def outcome(self) -> str:
        if self.member is None:
            return "new"
        return "changed" if self.changes or self.team or self.twin else "unchanged"

    @property
    def matched_account(self) -> User | None:
        """An account that only its verified address ties to this row."""
        found = self.twin or self.member
        return found.user if found and found.is_off_roster and self.outcome == "changed" else None


class EnrolmentPlan(NamedTuple):
    steps: list[EnrolmentStep]
    problems: list[RosterProblem]
    notes: list[str]

    @property
    def counts(self) -> Counter[str]:
        return Counter(step.outcome for step in self.steps)


def plan(contest: Contest, students: Iterable[Student]) -> EnrolmentPlan:
    students, planner = list(students), _Planner(contest)
    result = EnrolmentPlan([], [], planner.notes)
    for student in students:
        try:
            result.steps.append(planner.step(student))
        except Refused as refusal:
            result.problems.append(RosterProblem(student.line, str(refusal)))
    # Sizes count once all have moved. A row that is left out may in turn overfill its old team.
    while surplus := planner.surplus(result.steps):
        result.steps[:] = [step for step in result.steps if step.student.line not in surplus]
        result.problems.extend(RosterProblem(*each) for each in surplus.items())
    if contest.team_size == 1 and any(student.team for student in students):
        result.notes.append("The team column is ignored, because people enter alone here.")
    return result


def enrol(
    who: User, contest: Contest, students: Iterable[Student], consent: Consent | None = None
) -> EnrolmentPlan:
    """Adds people and updates them. It removes nobody, and touches no account."""
    with changing(who, contest, consent) as change:
        contest = change.contest
        result, known = plan(contest, students), membership.by_name(contest)
        news = (step for step in result.steps if _has_news(contest, step))
        membership.place(change, [_placement(contest, step, known) for step in news])
        new, changed = result.counts["new"], result.counts["changed"]
        if new or changed:
            change.record(f"imported a roster: {new} new, {changed} changed")
    _give_places(step.student.email for step in result.steps)
    return result


def correct(
    who: User, member: Member, details: Mapping[str, str], consent: Consent | None = None
) -> None:
    with changing(who, member.contest, consent, compare=False) as change:
        member = teams.reloaded_member(change.contest, member)
        edits = {
            name: unicodedata.normalize("NFKC", value) if name in IDENTITIES else value
            for name, value in details.items()
            if value != (str(member) if name == "name" else getattr(member, name))
        }
        if email := edits.get("email"):
            try:
                validate_email(email)
            except ValidationError:
                raise Refused(
                    f'"{email}" is not an email address. Write it as name@example.edu.'
                ) from None
        membership.place(change, [Placement(member, details=edits)])
    _give_places([edits.get("email", "")])


def _give_places(emails: Iterable[str]) -> None:
    """As a log-in would, for those who are logged in already."""
    for user in verified_addresses.owners(emails):
        teams.claim_verified(user)


def likely_twins(contest: Contest) -> list[tuple[Member, Member]]:
    """Unused places, each with an account that joined apart but has its username or email."""
    members = list(contest.members.select_related("user").order_by("pk"))
    accounts = _accounts(members)
    unused = (member for member in members if member.user is None)
    return [(member, twin) for member in unused if (twin := _account_of(member, accounts))]


def _has_news(contest: Contest, step: EnrolmentStep) -> bool:
    noted = step.member.roster_team if step.member else ""
    return step.outcome != "unchanged" or _team_name(contest, step.student) not in ("", noted)


def _placement(contest: Contest, step: EnrolmentStep, known: dict[str, Registration]) -> Placement:
    member, name = step.member or Member(contest=contest), _team_name(contest, step.student)
    if step.team and comparable_name(name) not in known:
        known[comparable_name(name)] = membership.register(contest, name, roster_name=name)
    if (team := known.get(comparable_name(name))) and not team.roster_name:
        team.roster_name = name
        team.save(update_fields=["roster_name"])
    member.roster_team = name or member.roster_team
    to = team if team and step.team else Destination.NOWHERE
    return Placement(member, to, step.changes, step.twin, bool(step.matched_account))


def _team_name(contest: Contest, student: Student) -> str:
    return clean_name(student.team) if student.team and contest.team_size > 1 else ""


class _Planner:
    def __init__(self, contest: Contest) -> None:
        self._contest, self._teams = contest, membership.by_name(contest)
        self._members = list(contest.members.select_related("user", "registration__team"))
        self._known = {key: member for member in self._members for key in _keys(member)}
        # Anyone can choose a username or type an address, so neither of those takes a place.
        accounts = _accounts(self._members).items()
        self._accounts = {key: member for key, member in accounts if key[0] == "verified"}
        self._lines: dict[Member, int] = {}
        self._team_names: dict[Registration, str] = {}
        self.notes: list[str] = []

    def step(self, student: Student) -> EnrolmentStep:
        member, twin = self._find(student), _account_of(student, self._accounts)
        if member is None or member.user:
            member, twin = member or twin, None
        for row in filter(None, (member, twin)):
            if self._lines.setdefault(row, student.line) != student.line:
                raise Refused(f"Line {self._lines[row]} is {row} too. Remove one of the rows.")
        details = {name: getattr(student, name) for name in DETAILS}
        if member and member.name and student.name in (getattr(student, n) for n in IDENTITIES):
            del details["name"]  # it only stands in for one
        changes = {
            name: value
            for name, value in details.items()
            if value and value != getattr(member, name, "")
        }
        present = member.registration if member else None
        if member and twin:
            present = membership.team_after_merge(member, twin)
        return EnrolmentStep(
            student, member, changes, self._new_team(student, member, present), present, twin
        )

    def surplus(self, steps: list[EnrolmentStep]) -> dict[int, str]:
        """By line, why a row must be left out: it is among the last to join a team that is full."""
        listed = {row for step in steps for row in (step.member, step.twin)}
        sizes: Counter[Registration | str | None] = Counter(
            [member.registration for member in self._members if member not in listed]
            + [step.present for step in steps if not step.team]
        )
        problems, limit = {}, self._contest.team_size
        for step in (step for step in steps if step.team):
            team = self._teams.get(comparable_name(step.team), comparable_name(step.team))
            sizes[team] += 1
            if sizes[team] > limit:
                problems[step.student.line] = (
                    f"The team {step.team} is full: the team size is {limit}. Change the team, "
                    "or raise the size in the settings."
                )
        return problems

    def _find(self, student: Student) -> Member | None:
        found = {self._known[key] for key in _keys(student) if key in self._known}
        if len(found) > 1:
            names = " and ".join(sorted(map(str, found)))
            raise Refused(f"It mixes the details of {names}. Correct the row, or their pages.")
        if not found:
            return None
        [member] = found
        ids = {each.student_id.casefold() for each in (member, student) if each.student_id}
        if len(ids) > 1 and member.student_id.lstrip("0") == student.student_id:
            raise Refused(
                f"The student id {member.student_id} of {member} has lost its leading zeros, as "
                "happens in a spreadsheet. Format that column as text, or leave it out."
            )
        if len(ids) > 1:
            raise Refused(
                f"{member} has this email or username, with the student id {member.student_id}. "
                "Correct the row, or their page."
            )
        return member

    def _new_team(
        self, student: Student, member: Member | None, present: Registration | None
    ) -> str:
        if not (name := _team_name(self._contest, student)):
            return ""
        team = self._teams.get(comparable_name(name))
        if team and comparable_name(
            other := self._team_names.setdefault(team, name)
        ) != comparable_name(name):
            raise Refused(
                f"{other} and {name} are one team, which has renamed itself. Use one of the names "
                "for it, and a third name for any other team."
            )
        if team and team == present:
            return ""
        if member and present and comparable_name(member.roster_team) == comparable_name(name):
            self.notes.append(
                f"{member} has moved to {present} since a roster put them in {name}, and stays "
                "there. To move them back, use their own page."
            )
            return ""
        return name


def _keys(person: Member | Student) -> list[tuple[str, str]]:
    """A name counts only for someone who has nothing better."""
    values = {name: getattr(person, name).casefold() for name in IDENTITIES}
    if not any(values.values()):
        values = {"name": person.name.casefold()}
    return [(name, value) for name, value in values.items() if value]


def _accounts(members: Iterable[Member]) -> dict[tuple[str, str], Member]:
    """Those whom no roster has named, by their account's username and emails."""
    accounts = {member.user: member for member in members if member.user and member.is_off_roster}
    verified = verified_addresses.of_users(accounts)
    typed = {
        (name, value.casefold()): member
        for user, member in accounts.items()
        for name in ("username", "email")
        if (value := getattr(user, name))
    }
    return typed | {
        ("verified", email): member
        for user, member in accounts.items()
        for email in verified[user.pk]
    }


def _account_of(
    person: Member | Student, accounts: Mapping[tuple[str, str], Member]
) -> Member | None:
    email = person.email.casefold()
    keys = ("verified", email), ("username", person.username.casefold()), ("email", email)
    return next(filter(None, map(accounts.get, keys)), None)
