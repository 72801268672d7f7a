"""Taking a roster into a contest. The preview and the import work from the same plan."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db import transaction

from arena.rosters import Problem, Student
from hegemon.accounts.models import User
from hegemon.bots.uploads import clean_name
from hegemon.refusals import Refused

from . import practice, teams
from .models import Contest, Member

_IDENTITIES = ("student_id", "email", "username")
DETAILS = ("name", *_IDENTITIES)


class Step(NamedTuple):
    student: Student
    member: Member | None
    """Who they are, if the contest has them already."""
    changes: dict[str, str]
    team: str
    """The team to put them in, if that is a change."""

    @property
    def outcome(self) -> str:
        if self.member is None:
            return "new"
        return "changed" if self.changes or self.team else "unchanged"


class Plan(NamedTuple):
    steps: list[Step]
    problems: list[Problem]
    notes: list[str]


def plan(contest: Contest, students: Iterable[Student]) -> Plan:
    students, planner = list(students), _Planner(contest)
    result = Plan([], [], [])
    for student in students:
        try:
            result.steps.append(planner.step(student))
        except Refused as refusal:
            result.problems.append(Problem(student.line, str(refusal)))
    if contest.team_size == 1 and any(student.team for student in students):
        result.notes.append("The team column is passed over, because people enter alone here.")
    return result


@transaction.atomic
def enrol(who: User, contest: Contest, students: Iterable[Student]) -> Plan:
    """Adds people and updates them. It removes nobody, and touches no account."""
    contest = contest.lock()
    result = plan(contest, students)
    for step in result.steps:
        if step.member:
            correct(who, step.member, step.changes)
            if step.team:
                team = teams.find_team(contest, step.team) or teams.register(contest, step.team)
                teams.seat(step.member, team)
                contest.record(who, f"put {step.member} in the team {team}")
    _add(contest, [step for step in result.steps if step.member is None])
    counts = Counter(step.outcome for step in result.steps)
    contest.record(who, f"imported a roster: {counts['new']} new, {counts['changed']} changed")
    return result


def _add(contest: Contest, steps: Sequence[Step]) -> None:
    known = teams.by_name(contest)
    joined = {known[key] for step in steps if (key := teams.folded(step.team)) in known}
    members = []
    for step in steps:
        if (key := teams.folded(step.team)) and key not in known:
            known[key] = teams.register(contest, step.team)
        members.append(Member(contest=contest, registration=known.get(key), **step.changes))
    Member.objects.bulk_create(members)
    for team in joined:
        practice.update_ladder(team)


@transaction.atomic
def correct(who: User, member: Member, details: Mapping[str, str]) -> None:
    for name, value in details.items():
        if (before := getattr(member, name)) != value:
            label = name.replace("_", " ")
            member.contest.record(who, f'changed the {label} of {member}: "{before}" to "{value}"')
            setattr(member, name, value)
            member.save(update_fields=[name])


class _Planner:
    def __init__(self, contest: Contest) -> None:
        self._team_size = contest.team_size
        members = list(contest.members.select_related("user", "registration__team"))
        self._known = {key: member for member in members for key in _keys(member)}
        self._lines: dict[Member, int] = {}
        self._sizes = Counter(_team_key(member) for member in members)
        with_bots = contest.registrations.filter(team__bots__isnull=False)
        self._settled = set(with_bots.values_list("pk", flat=True))

    def step(self, student: Student) -> Step:
        member = self._find(student)
        details = {name: getattr(student, name) for name in DETAILS}
        if member and member.name and student.name in (getattr(student, n) for n in _IDENTITIES):
            del details["name"]  # it only stands in for one
        changes = {
            name: value
            for name, value in details.items()
            if value and value != getattr(member, name, "")
        }
        return Step(student, member, changes, self._new_team(student, member))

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
        if self._lines.setdefault(member, student.line) != student.line:
            raise Refused(f"Line {self._lines[member]} is {member} too. Remove one of the rows.")
        return member

    def _new_team(self, student: Student, member: Member | None) -> str:
        if self._team_size == 1 or not student.team:
            return ""
        name, present = clean_name(student.team), _team_key(member) if member else ""
        if teams.folded(name) == present:
            return ""
        if member and member.registration_id in self._settled:
            raise Refused(
                f"{member} is in the team {member.registration}, which has uploaded a bot. "
                "Move them on their own page."
            )
        if self._sizes[teams.folded(name)] >= self._team_size:
            raise Refused(
                f"The team {name} is full: the team size is {self._team_size}. Change the team, "
                "or raise the size in the settings."
            )
        self._sizes.update({teams.folded(name): 1, present: -1})
        return name


def _keys(person: Member | Student) -> list[tuple[str, str]]:
    """A name counts only for someone who has nothing better."""
    values = {name: getattr(person, name).casefold() for name in _IDENTITIES}
    if not any(values.values()):
        values = {"name": person.name.casefold()}
    return [(name, value) for name, value in values.items() if value]


def _team_key(member: Member) -> str:
    return teams.folded(str(member.registration)) if member.registration else ""
