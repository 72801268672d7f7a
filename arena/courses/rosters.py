"""A course's roster, as a spreadsheet or a learning platform saves it, read for a preview."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from arena.spreadsheets import InvalidTable, Row
from arena.text import printable, shorten

from .columns import EMAIL, MEANINGS, SheetLayout, comparable, is_staff_role

MAX_CELL_LENGTH = 150

_IDENTITIES = {"student_id": "student id", "email": "email", "username": "username"}
# Rows that Canvas and Google Classroom put among the students of a grade sheet.
_NOT_STUDENTS = {"points possible", "student, test", "test student", "date", "points"}
_NOT_STUDENTS |= {"mögliche punkte", "points possibles", "puntos posibles", "配点"}
_TOTALS = {"class average", "total", "合計"}
# The accounts with which Canvas, Blackboard and Brightspace show a teacher the students' view.
_TEST_LOGIN = re.compile(r"(?i)[0-9a-f]{40}|.+_previewuser|#?(zz)?demo\.?student\b.*")
_DROPPED = re.compile(r"(?i)[dw]|(drop|withdr[ae]w|inactive|unenrol|cancel|deleted|abgemeldet).*")
_NO_TEAM = {
    comparable(name)
    for name in (
        *("Default group", "No group", "No groups", "Standardgruppe", "Keine Gruppen"),
        *("Groupe par défaut", "Aucun groupe", "Grupo predeterminado", "Grupo por defecto"),
        *("No hay grupos", "Standaardgroep", "デフォルトグループ", "グループなし"),
    )
}
_MANGLED = re.compile(
    r"(?i)\d(\.\d+e|(,\d+)?e(?=\+))\+?\d+|\d{1,3}([,\xa0\u202f]\d{3})+([.,]0+)?|##+"
)
_SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!)")
_EAST_ASIAN = re.compile("[\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3]")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\ufeff]")


class Student(NamedTuple):
    """What the roster does not say is empty. Without a name, an identity stands in for it."""

    line: int
    name: str
    student_id: str
    email: str
    username: str
    team: str


class RosterProblem(NamedTuple):
    line: int
    message: str
    """The cause and the fix."""


class Roster(NamedTuple):
    students: list[Student]
    """The good rows. No two share a student id, an email or a username, in any case."""
    problems: list[RosterProblem]
    """One for each bad row."""
    notes: list[str]
    """What was assumed or skipped. Show them in the preview."""


class _BadRow(Exception):
    pass


def roster_of(layout: SheetLayout) -> Roster:
    """Raises InvalidTable if the columns name nobody."""
    if not layout.columns.keys() & MEANINGS.keys() - {"team", "role", "status"}:
        raise InvalidTable(
            "no line near the top is a header, and no column is known to hold names, student IDs "
            "or emails. Put titles such as Name, Student ID and Email in the first row."
        )
    roster = Roster([], [], [_describe(layout), *layout.sheet.notes])
    taken: dict[tuple[str, str], int] = {}
    # A name is enough only in a roster that holds nothing better.
    has_better = any(row.text(name) for row, _ in _rows(layout) for name in _IDENTITIES)
    for row, cells in _rows(layout):
        if why := _why_skipped(row, cells):
            shown = _quoted(", ".join(filter(None, cells)))
            roster.notes.append(f"Line {row.line} {why}, and is skipped: {shown}.")
            continue
        try:
            if layout.sheet.delimiter and any(cells[len(layout.titles) :]):
                raise _BadRow(
                    "It has more cells than the header. Give every column a title, and put "
                    f"quotes around text that holds {layout.sheet.delimiter!r}."
                )
            student = _student(row)
            _claim_identity(student, _IDENTITIES if has_better else {"name": "name"}, taken)
            roster.students.append(student)
        except _BadRow as problem:
            roster.problems.append(RosterProblem(row.line, str(problem)))
    if not roster.students and not roster.problems:
        where = f"line {layout.header_line} is the header, but " if layout.header_line else ""
        raise InvalidTable(f"{where}no student follows. Add them.")
    return roster


def _rows(layout: SheetLayout) -> Iterator[tuple[Row, list[str]]]:
    for line, cells in layout.sheet.rows.items():
        if line != layout.header_line and cells != layout.titles:
            named = {name: cells[at] for name, at in layout.columns.items() if at < len(cells)}
            yield Row(line, named, line < layout.first_line), cells


def _describe(layout: SheetLayout) -> str:
    if not layout.header_line:
        return "The sheet has no header."
    titles = ", ".join(_quoted(layout.titles[at]) for at in sorted(layout.columns.values()))
    return f"Line {layout.header_line} is the header. These columns are read: {titles}."


def _why_skipped(row: Row, cells: list[str]) -> str:
    if row.above_header:
        return "is above the table"
    names = [" ".join(row.text(part).casefold().split()) for part in ("name", "family", "given")]
    is_filler = (
        not re.search(r"\w", "".join(row.cells.values()))
        or _TOTALS & {"".join(names), cells[0].casefold()}  # even with a sum under the IDs
        or (_NOT_STUDENTS & {*names} and not any(map(row.text, _IDENTITIES)))
    )
    if is_filler or is_staff_role(row.text("role")):
        return "is not a student"
    if _DROPPED.fullmatch(row.text("status")):
        return "has dropped the course"
    is_named_test = {*re.findall(r"\w+", " ".join(names))} == {"test", "student"}
    is_test = (
        "student, test" in names
        or "zzstudent" in names
        or (is_named_test and not (row.text("student_id") and row.text("email")))
        or _TEST_LOGIN.fullmatch(row.text("username"))
    )
    return "is a test student" if is_test else ""


def _student(row: Row) -> Student:
    cells = {column: _clean(row, column) for column in MEANINGS}
    student_id, email, username = (
        unicodedata.normalize("NFKC", cells[column]) for column in _IDENTITIES
    )
    if _MANGLED.fullmatch(student_id) or _MANGLED.fullmatch(row.text("student_id")):
        raise _BadRow(
            f"A spreadsheet has turned the student id into {_quoted(student_id)}. Download the "
            "roster again and import it unopened, or format that column as text and retype it."
        )
    student_id, username = student_id.removeprefix("#"), username.removeprefix("#")  # Brightspace
    student_id = re.sub(r"^(\d+)[.,]0{1,2}\Z", r"\1", student_id)
    email = re.sub(r"^.*<(.+)>\Z", r"\1", email).lower().removeprefix("mailto:")
    if email and not EMAIL.fullmatch(email):
        raise _BadRow(
            f"{_quoted(email)} is not one email address. Write it as name@example.edu, or leave "
            "the cell empty."
        )
    if not email and EMAIL.fullmatch(username):  # as Canvas's login ids often are
        email = username.lower()
    halves = [cells["given"], cells["family"]]
    if all(map(_EAST_ASIAN.match, halves)):
        halves.reverse()
    name = cells["name"] or " ".join(halves).strip() or username or email or student_id
    team = "" if comparable(cells["team"]) in _NO_TEAM else cells["team"]
    return Student(row.line, name, student_id, email, username, team)


def _clean(row: Row, column: str) -> str:
    text = _INVISIBLE.sub("", row.text(column))
    if "\n" in text or "\r" in text:
        raise _BadRow(f"{_quoted(text)} runs over several lines. Fix the cell, or its quotes.")
    # The two ways in which a sheet keeps an id's leading zeros.
    text = re.sub(r"""^="(.*)"\Z|^'(\d+)\Z""", r"\1\2", " ".join(text.split()))
    if len(text) > MAX_CELL_LENGTH:
        raise _BadRow(f"{_quoted(text)} has over {MAX_CELL_LENGTH} characters. Shorten it.")
    if printable(text) != text or "\ufffd" in text or _SPREADSHEET_ERROR.fullmatch(text):
        raise _BadRow(f"{_quoted(text)} is garbled. Type it again.")
    is_placeholder = not re.search(r"[^-\u2010-\u2015\uff0d.?`]", text)  # a dash for "none"
    return "" if is_placeholder else unicodedata.normalize("NFC", text)


def _claim_identity(
    student: Student, columns: dict[str, str], taken: dict[tuple[str, str], int]
) -> None:
    values = {label: getattr(student, column) for column, label in columns.items()}
    claims = {(label, value.casefold()): student.line for label, value in values.items() if value}
    if not claims:
        raise _BadRow(f"It has no {' or '.join(values)}. Add one, or remove the row.")
    for label, value in claims:
        if (label, value) in taken:
            raise _BadRow(
                f"Line {taken[label, value]} has the same {label}, {_quoted(values[label])}. "
                "Correct one of them, or remove the row."
            )
    taken |= claims


def _quoted(text: str) -> str:
    return '"' + printable(shorten(text, 80)).replace("\n", "\\n") + '"'
