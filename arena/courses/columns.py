"""What each column of a course's sheet holds: a first guess, which the organiser can correct."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice

from arena.spreadsheets import InvalidTable

from .sheets import MAX_COLUMNS, TOP_ROWS, Sheet, read_sheet

MEANINGS = {
    "name": "Full name",
    "given": "First name",
    "family": "Last name",
    "student_id": "Student ID",
    "email": "Email",
    "username": "Username",
    "team": "Team",
    "role": "Role",
    "status": "Enrolment status",
}
EMAIL = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w-]+(\.[\w-]+)+")

Corrections = Mapping[str, str]
"""A meaning, or "" for none, by `Layout.key`."""

# For each meaning, the titles that it goes by. Where a sheet has several, the earliest here wins.
_TITLES = {
    "name": "full name, student name, 学生氏名, 氏名, 漢字氏名, 氏名漢字, 学生名, 姓名, "
    "vollständiger name, nom complet, nombre completo, name, 名前, student",
    "given": "first name, given name, forename, 名, vorname, prénom, nombre, voornaam, nome, "
    "first, given, given names, fname",
    "family": "last name, surname, family name, 姓, nachname, nom de famille, nom, apellidos, "
    "achternaam, cognome, sobrenome, last, family, lname",
    "student_id": "sis user id, student sis id, student id, student number, student no, id number, "
    "学籍番号, 学生番号, 学生証番号, 学籍no, 学生id, idナンバー, 学号, matrikelnummer, id-nummer, "
    "matriculation number, numéro d'identification, numéro étudiant, número de id, studentnummer, "
    "matricola, org defined id, student id number, snum, uin, emplid, sid, sis id, user id, id",
    "email": "email, email address, student email, mail, mail address, メールアドレス, メール, "
    "eメール, eメールアドレス, e-mail-adresse, adresse de courriel, courriel, adresse e-mail, "
    "dirección de correo, correo electrónico, e-mailadres",
    "username": "username, sis login id, login id, login, net id, ユーザ名, ユーザー名, ユーザid, "
    "ユーザーid, ログインid, anmeldename, benutzername, nom d'utilisateur, nombre de usuario, "
    "cwl",
    "team": "team, team name, group, group name, groups, チーム, チーム名, 班, グループ, "
    "グループ名, gruppe, gruppen, groupe, groupes, grupo, grupos, groep, groepen",
    "role": "role, roles, rolle, rollen, rôle, rôles, rol, ロール",
    "status": "enrolment status, enrollment status, registration status, status",
}
# These may hold a student ID, an email or a username: only their cells tell.
_VAGUE_TITLES = ("identifier", "uid", "campusid", "universityid", "userid", "user")
_QUALIFIERS = {"preferred", "pref", "legal", "chosen", "official", "primary"}
_ABBREVIATIONS = {"stu": "student", "stud": "student", "num": "number", "nbr": "number"}
_STUDENT_ROLE = re.compile(r"(?i)student|learner|teilnehmer|étudiant|estudiante|学生")
_STAFF_ROLE = re.compile(
    r"(?i)instructor|teach|lecturer|professor|tutor|assistant|grader|reader|designer|observer|"
    r"manager|admin|staff|\bta\b|trainer|dozent|lehr|enseignant|profesor|docent|教[師員]"
)
_ID = re.compile(r"#?[A-Za-z]{0,3}\d[A-Za-z\d -]{2,}")
_PARTICIPANT = re.compile(r"(\D+ |Teilnehmer\D+|[^ -~]+)\d+")
_WORDS = re.compile(r"[^\W\d][^\d@_=(){};:]{0,80}")


@dataclass(frozen=True)
class SheetLayout:
    sheet: Sheet
    header_line: int
    """0 if the sheet has no header."""
    first_line: int
    """The rows before it are the header, or a heading."""
    titles: list[str]
    """One for each column. Without a header they are empty."""
    columns: dict[str, int]
    """The place of each meaning that the sheet has."""

    def key(self, place: int) -> str:
        """By which a column is known again in another file."""
        return comparable(self.titles[place]) or f"{place + 1} of {len(self.titles)}"

    def values(self, place: int) -> list[str]:
        """The first few of a column."""
        rows = (cells for line, cells in self.sheet.rows.items() if line >= self.first_line)
        return [cell for cells in islice(rows, TOP_ROWS) for cell in cells[place:][:1] if cell]

    def mostly(self, place: int, test: Callable[[str], object]) -> bool:
        values = self.values(place)
        return 2 * sum(bool(test(value)) for value in values) > len(values)


def comparable(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


_KEYS = {meaning: [*map(comparable, titles.split(","))] for meaning, titles in _TITLES.items()}
_KNOWN = {key for keys in (*_KEYS.values(), _VAGUE_TITLES) for key in keys}


def _plain_title(title: str) -> str:
    """`Preferred/First Name` is `firstname`. WeBWorK starts its header with a comment."""
    words = re.findall(r"[^\W_]+", re.sub(r"^#[^:]*:", "", title).casefold())
    kept = (_ABBREVIATIONS.get(word, word) for word in words if word not in _QUALIFIERS)
    return comparable("".join(kept))


def is_staff_role(role: str) -> bool:
    return bool(_STAFF_ROLE.search(role)) and not _STUDENT_ROLE.search(role)


def read_layout(
    data: bytes,
    encoding: str | None = None,
    corrections: Corrections | None = None,
    header_line: int | None = None,
) -> SheetLayout:
    """Raises InvalidTable. The layout may still lack the columns that a roster needs."""
    corrections = corrections or {}
    count_titles = partial(_count_titles, _KNOWN | {key for key in corrections if corrections[key]})
    sheet = read_sheet(data, count_titles, encoding)
    top = dict(islice(sheet.rows.items(), TOP_ROWS))
    first_person = _first_person(top)
    if header_line is None:
        header_line = max(top, key=lambda line: count_titles(top[line]))
        if not count_titles(top[header_line]):  # its titles may be in another language
            above = max((line for line in top if line < first_person), default=0)
            header_line = (
                above if above and used_width(top[above]) >= used_width(top[first_person]) else 0
            )
    if header_line in top:
        layout = SheetLayout(
            sheet, header_line, header_line + 1, top[header_line][:MAX_COLUMNS], {}
        )
    else:
        layout = SheetLayout(sheet, 0, first_person, [""] * max(map(used_width, top.values())), {})

    keys = list(map(layout.key, range(len(layout.titles))))
    guessed = _by_title(layout, keys) or _by_content(layout)
    layout.columns.update((name, at) for name, at in guessed.items() if keys[at] not in corrections)
    layout.columns.update(
        (corrections[key], at) for at, key in enumerate(keys) if corrections.get(key)
    )
    for at in layout.columns.values():
        if keys.count(keys[at]) > 1:
            raise InvalidTable(
                f'line {header_line}: two columns are titled "{keys[at][:80]}". Remove one.'
            )
    return layout


def _count_titles(known: set[str], cells: list[str]) -> int:
    found = known & {
        key(cell) for cell in cells[:MAX_COLUMNS] for key in (comparable, _plain_title)
    }
    is_a_role = found == {"student"} and any(map(_ID.fullmatch, cells))
    return 0 if is_a_role or any(map(EMAIL.fullmatch, cells)) else len(found)


def _first_person(top: Mapping[int, list[str]]) -> int:
    """The first line with an email or an ID. A heading with a year in it is narrower."""
    for pattern in (EMAIL, _ID):
        if lines := [line for line, cells in top.items() if any(map(pattern.fullmatch, cells))]:
            width = used_width(top[lines[0]])
            alike = (line for line, cells in top.items() if used_width(cells) >= width)
            return min([lines[0], *(line for line in alike if any(map(_ID.fullmatch, top[line])))])
    return 0


def used_width(cells: list[str]) -> int:
    return max(at for at, cell in enumerate(cells, 1) if cell)


def _by_title(layout: SheetLayout, keys: list[str]) -> dict[str, int]:
    # A title that needs no tidying wins: "First name" over "Legal first name".
    places = {_plain_title(title): at for at, title in enumerate(layout.titles)}
    places |= {key: at for at, key in enumerate(keys)}
    columns = {
        meaning: found[0]
        for meaning, known in _KEYS.items()
        if (found := [places[key] for key in known if key in places])
    }
    for at in (places[key] for key in _VAGUE_TITLES if key in places):
        # Moodle's "identifier" is "Participant 901", which no other file has.
        if at not in columns.values() and not layout.mostly(at, _PARTICIPANT.fullmatch):
            columns.setdefault(_kind_of_identity(layout, at, columns), at)

    # Beside one half of a name, a plain "Name" is the other half, unless it holds the first.
    halves = {"given", "family"}
    if len(known := halves & columns.keys()) == 1 and (name := places.get("name")) is not None:
        half = columns[min(known)]
        rows = [cells for line, cells in layout.sheet.rows.items() if line >= layout.first_line]
        pairs = [(row[half], row[name]) for row in rows if row[max(half, name) :]]
        if 2 * sum(part in whole and part != whole for part, whole in pairs) <= len(pairs):
            columns[min(halves - known)] = name
            if columns["name"] == name:
                del columns["name"]
    return columns


def _kind_of_identity(layout: SheetLayout, place: int, known: Mapping[str, int]) -> str:
    if layout.mostly(place, EMAIL.fullmatch):
        return "email"
    # GitHub Classroom's "identifier" is whatever the teacher chose to know a student by.
    is_id = layout.mostly(place, _ID.fullmatch) or layout.key(place) == "identifier"
    is_second_id = "student_id" in known and layout.mostly(place, lambda cell: cell[0].isalpha())
    return "student_id" if is_id and not is_second_id else "username"


def _by_content(layout: SheetLayout) -> dict[str, int]:
    """Nothing, unless an email or an ID shows that the rows are people."""
    tests: dict[str, Callable[[str], object]] = {
        "email": EMAIL.fullmatch,
        "student_id": _ID.fullmatch,
        "role": lambda cell: _STUDENT_ROLE.fullmatch(cell) or _STAFF_ROLE.fullmatch(cell),
        "words": _WORDS.fullmatch,
    }
    found: dict[str, list[int]] = {}
    for at in range(len(layout.titles)):
        kind = next((kind for kind, test in tests.items() if layout.mostly(at, test)), "")
        found.setdefault(kind, []).append(at)
    columns = {kind: found[kind][0] for kind in MEANINGS if kind in found}
    if not columns.keys() - {"role"}:
        return {}
    match found.get("words", []):
        case [first, second, *_] if not layout.mostly(first, lambda cell: " " in cell):
            columns |= {"given": first, "family": second}
        case [first, *_]:
            columns["name"] = first
    return columns
