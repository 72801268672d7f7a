"""Which row of a lecturer's own gradebook gets which total."""

from collections.abc import Mapping
from typing import NamedTuple

from arena.courses.gradebooks import is_ruling
from arena.courses.rosters import Roster

from . import grades
from .matching import Directory
from .models import Contest, Member


class GradebookRow(NamedTuple):
    line: int
    name: str
    member: Member | None
    grade: float | None
    """None if the row stays as it is."""
    note: str


class GradebookPlan(NamedTuple):
    rows: list[GradebookRow]
    absent: list[Member]
    """Those who have no row."""


def plan(
    contest: Contest, roster: Roster, out_of: float, present: Mapping[int, str]
) -> GradebookPlan:
    """`present` is what the column holds now, by line."""
    lines = {line.member: line for line in grades.lines(contest)}
    rows = [GradebookRow(line, "", None, None, message) for line, message in roster.problems]
    full, matches = contest.full_points(), Directory(lines).find_all(roster.students)
    for student, (member, note) in zip(roster.students, matches, strict=True):
        grade = None
        if member and is_ruling(present[student.line]):
            note = f'It keeps "{present[student.line][:40]}". To fill it in, empty the cell.'
        elif member and (total := lines[member].total) is not None:
            grade = total * out_of / full
        elif member:
            note = f"Has no total yet: {lines[member].provisional or 'the final is not over'}."
        rows.append(GradebookRow(student.line, student.name, member, grade, note))
    matched = {row.member for row in rows}
    return GradebookPlan(sorted(rows), [member for member in lines if member not in matched])
