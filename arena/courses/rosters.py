"""A course's roster, as a spreadsheet or a learning platform saves it, read for a preview."""

import re
import unicodedata
from typing import NamedTuple

from arena.spreadsheets import InvalidTable, Row, decode, find_header, split_rows
from arena.text import printable, shorten

MAX_BYTES = 4 * 1024 * 1024
MAX_STUDENTS = 5000
MAX_CELL_LENGTH = 150

# For each column, the titles that it goes by. Where a sheet has several, the earliest here wins.
_TITLES = {
    "name": "full name, student name, 学生氏名, 氏名, 漢字氏名, 氏名漢字, 学生名, "
    "name, 名前, student",
    "given": "first name, given name, forename, 名, vorname, prénom, nombre",
    "family": "last name, surname, family name, 姓, nachname, nom de famille, nom, apellidos",
    "student_id": "sis user id, student sis id, student id, student number, student no, id number, "
    "学籍番号, 学生番号, 学生証番号, 学籍no, 学生id, idナンバー, matrikelnummer, "
    "matriculation number, org defined id, sis id, user id, id",
    "email": "email, email address, student email, mail, mail address, メールアドレス, メール, "
    "eメール, eメールアドレス, e-mail-adresse, adresse de courriel, dirección de correo",
    "username": "username, sis login id, login id, login, ユーザ名, ユーザー名, ユーザid, "
    "ユーザーid, ログインid, anmeldename",
    "team": "team, team name, group, group name, groups, チーム, チーム名, 班, グループ, "
    "グループ名, gruppe",
}
_IDENTITIES = {"student_id": "student id", "email": "email", "username": "username"}
# Rows that Canvas and Google Classroom put among the students of a grade sheet.
_NOT_STUDENTS = {"points possible", "student, test", "test student", "date", "points"}
_NOT_STUDENTS |= {"class average", "total", "合計"}
_EMAIL = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w-]+(\.[\w-]+)+")
_MANGLED = re.compile(r"(?i)\d(\.\d+e|(,\d+)?e(?=\+))\+?\d+|\d{1,3}([, ]\d{3})+([.,]0+)?|#+")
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


class Problem(NamedTuple):
    line: int
    message: str
    """The cause and the fix."""


class Roster(NamedTuple):
    students: list[Student]
    """The good rows. No two share a student id, an email or a username, in any case."""
    problems: list[Problem]
    """One for each bad row."""
    notes: list[str]
    """What was assumed or skipped. Show them in the preview."""


class _Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]
    columns: dict[str, int]


class _BadRow(Exception):
    pass


def read_roster(data: bytes, encoding: str | None = None) -> Roster:
    """Raises InvalidTable, and nothing else, if the file as a whole is no roster."""
    if len(data) > MAX_BYTES:
        raise InvalidTable(f"the file is over {MAX_BYTES >> 20} MiB. Remove the other columns.")
    text, guess = decode(data, encoding)
    header = _find_header(text)
    roster = Roster([], [], [_describe(header)])
    if guess:
        roster.notes.append(f'Read as {guess}. If names look wrong, save the sheet as "CSV UTF-8".')
    taken: dict[tuple[str, str], int] = {}
    rows = ((line, cells) for line, cells in split_rows(text, header.delimiter) if any(cells))
    for count, (line, cells) in enumerate(rows):
        if count > MAX_STUDENTS:
            raise InvalidTable(f"the roster has over {MAX_STUDENTS:,} rows. Import it in parts.")
        if line == header.line or cells == header.cells:
            continue
        row = Row(line, {key: cells[at] for key, at in header.columns.items() if at < len(cells)})
        if line < header.line or _is_filler(row):
            why = "is above the header" if line < header.line else "is not a student"
            shown = _quoted(", ".join(filter(None, cells)))
            roster.notes.append(f"Line {line} {why}, and is skipped: {shown}.")
            continue
        try:
            if any(cells[len(header.cells) :]):
                raise _BadRow(
                    "It has more cells than the header. Give every column a title, and put "
                    f"quotes around text that holds {header.delimiter!r}."
                )
            student = _student(row)
            _claim_identity(student, header, taken)
            roster.students.append(student)
        except _BadRow as problem:
            roster.problems.append(Problem(line, str(problem)))
    if not roster.students and not roster.problems:
        raise InvalidTable(f"line {header.line} is the header, but no student follows. Add them.")
    return roster


def _key(title: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", title).casefold())


_KEYS = {column: [*map(_key, titles.split(","))] for column, titles in _TITLES.items()}


def _find_header(text: str) -> _Header:
    line, delimiter, cells = find_header(text, lambda cells: len(_columns(cells)))
    best = _Header(line, delimiter, cells, _columns(cells))
    if not best.columns.keys() - {"team"}:
        raise InvalidTable(
            "no line near the top is a header. Put titles such as Name, Student ID and Email in "
            "the first row."
        )
    keys = list(map(_key, best.cells))
    for at in best.columns.values():
        if keys.count(keys[at]) > 1:
            title = _quoted(best.cells[at])
            raise InvalidTable(f"line {best.line}: two columns are titled {title}. Remove one.")
    return best


def _columns(titles: list[str]) -> dict[str, int]:
    places = {_key(title): at for at, title in enumerate(titles)}
    columns = {
        column: found[0]
        for column, keys in _KEYS.items()
        if (found := [places[key] for key in keys if key in places])
    }
    # Beside one half of a name, a plain "Name" is the other half.
    if len(lacking := {"given", "family"} - columns.keys()) == 1 and "name" in places:
        columns[lacking.pop()] = places["name"]
        if columns["name"] == places["name"]:
            del columns["name"]
    return columns


def _describe(header: _Header) -> str:
    titles = ", ".join(_quoted(header.cells[at]) for at in sorted(header.columns.values()))
    return f"Line {header.line} is the header. These columns are read: {titles}."


def _is_filler(row: Row) -> bool:
    names = [row.text(column).casefold() for column in ("name", "family", "given")]
    is_marked = any(name in _NOT_STUDENTS for name in names)
    has_identity = any(map(row.text, _IDENTITIES))
    is_test_student = "student, test" in names
    return is_test_student or not any(row.cells.values()) or (is_marked and not has_identity)


def _student(row: Row) -> Student:
    cells = {column: _clean(row, column) for column in _TITLES}
    student_id, email, username = (
        unicodedata.normalize("NFKC", cells[column]) for column in _IDENTITIES
    )
    if _MANGLED.fullmatch(student_id):
        raise _BadRow(
            f"A spreadsheet has turned the student id into {_quoted(student_id)}. Download the "
            "roster again and import it unopened, or format that column as text and retype it."
        )
    student_id = re.sub(r"^(\d+)[.,]0{1,2}\Z", r"\1", student_id)
    email = re.sub(r"^.*<(.+)>\Z", r"\1", email).lower().removeprefix("mailto:")
    if email and not _EMAIL.fullmatch(email):
        raise _BadRow(
            f"{_quoted(email)} is not one email address. Write it as name@example.edu, or leave "
            "the cell empty."
        )
    if not email and _EMAIL.fullmatch(username):  # as Canvas's login ids often are
        email = username.lower()
    halves = [cells["given"], cells["family"]]
    if all(map(_EAST_ASIAN.match, halves)):
        halves.reverse()
    name = cells["name"] or " ".join(halves).strip() or username or email or student_id
    return Student(row.line, name, student_id, email, username, cells["team"])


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


def _claim_identity(student: Student, header: _Header, taken: dict[tuple[str, str], int]) -> None:
    """A name is enough only in a roster that holds nothing better."""
    columns = _IDENTITIES if header.columns.keys() & _IDENTITIES.keys() else {"name": "name"}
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
