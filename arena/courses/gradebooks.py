"""Filling one column of a learning platform's gradebook, and changing nothing else in it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from arena.encodings import decoded
from arena.spreadsheets import InvalidTable, csv_line, decode

from .columns import SheetLayout, comparable, used_width
from .sheets import is_xlsx
from .workbooks import with_column

_NUMBER = r"\d{1,6}(?:[.,]\d+)?"
_THOUSANDS = re.compile(r"(?<=\d)(,(?=\d{3}[. \]])|\.(?=\d{3},))")  # 1,000.00 and 1.000,00
# How Brightspace and Blackboard give a column's full marks in its title.
_FULL_MARKS = re.compile(rf"(?i)(?:Max ?Points|\[[^]:]*): ?(?:up to )?({_NUMBER})")
_FULL_MARKS_ROWS = {"pointspossible", "möglichepunkte", "pointspossibles", "puntosposibles"}
_FULL_MARKS_COLUMNS = {"maximumgrade", "bestwertung", "notemaximale", "calificaciónmáxima"}
_GRADE_COLUMNS = {"grade", "bewertung", "note", "calificación"}
_UNGRADED = re.compile(
    r"(?i)\W*|.*\d.*|needs grading|in progress|not graded|bewertung erforderlich|in bearbeitung|"
    r"note requise|en cours|necesita calificación|en curso"
)
_END_OF_LINE = "endoflineindicator"  # Brightspace wants it last
_UNICODE = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


class Target(NamedTuple):
    place: int | None
    """None for a new column."""
    title: str
    """Of a new column."""
    decimal_mark: str = "."


def likely_column(layout: SheetLayout, title: str) -> int | None:
    """The one that is named like this. Any other may be for another task, even if it is empty."""
    free = [at for at in range(len(layout.titles)) if at not in layout.columns.values()]
    # Moodle writes "Assignment: Bot (Real)".
    name = re.compile(rf"(?i)([^:]+: )?{re.escape(title)}( ?[(\[<\uff08]| Points Grade|\Z)")
    named = [at for at in free if name.match(layout.titles[at])]
    # Moodle's grading worksheet is for one task, and has only this column for it.
    named += [at for at in free if layout.key(at) in _GRADE_COLUMNS and full_marks(layout, at)]
    return named[0] if len(named) == 1 else None


def full_marks(layout: SheetLayout, place: int) -> float | None:
    """What the platform says that this column is out of."""
    stated = _FULL_MARKS.findall(_THOUSANDS.sub("", layout.titles[place]))
    stated += [cell(row, place) for row in layout.sheet.rows.values() if _is_full_marks_row(row)]
    if layout.key(place) in _GRADE_COLUMNS:
        beside = (at for at in range(len(layout.titles)) if layout.key(at) in _FULL_MARKS_COLUMNS)
        stated += [value for at in beside for value in layout.values(at)]
    return next(filter(None, map(number, stated)), None)


def is_ruling(text: str) -> bool:
    """Whether a cell holds a decision in words, such as Canvas's EX for "excused"."""
    return not _UNGRADED.fullmatch(text)


def number(text: str) -> float | None:
    text = _THOUSANDS.sub("", text)
    return float(text.replace(",", ".")) if re.fullmatch(_NUMBER, text) else None


def decimal_mark(layout: SheetLayout) -> str:
    """As the file's own numbers have it. Without any, semicolons suggest a comma."""
    cells = (text for row in layout.sheet.rows.values() for text in row)
    marks = (found[1] for text in cells if (found := re.fullmatch(r"\d+([.,])\d\d?", text)))
    return next(marks, "," if layout.sheet.delimiter == ";" else ".")


def cell(row: list[str], place: int | None) -> str:
    return row[place] if place is not None and place < len(row) else ""


def written(grade: float, mark: str) -> str:
    return f"{grade:.2f}".rstrip("0").rstrip(".").replace(".", mark)


def fill(data: bytes, layout: SheetLayout, target: Target, grades: Mapping[int, float]) -> bytes:
    """The same file, with a grade in each of these lines. Raises InvalidTable."""
    sheet, place, last = layout.sheet, target.place, len(layout.titles) - 1
    if place is None and sheet.delimiter and layout.key(last) == _END_OF_LINE:
        place, target = last, target._replace(title=f"{target.title} Points Grade")
    elif place is None:
        place = max(last + 1, *map(used_width, sheet.rows.values()))
    if sheet.delimiter:
        return _fill_text(data, layout, target, place, grades)
    if not is_xlsx(data):
        raise InvalidTable("only .xlsx and CSV files can be filled in. Export it as one of those.")
    values: dict[int, float | str] = {line: round(grade, 2) for line, grade in grades.items()}
    if target.place is None and layout.header_line:
        values[layout.header_line] = target.title
    return with_column(data, sheet.title, place, values)


def _fill_text(
    data: bytes, layout: SheetLayout, target: Target, place: int, grades: Mapping[int, float]
) -> bytes:
    """Writing the rows again would change their quotes and endings, so only cells are replaced."""
    codec, delimiter = _exact_codec(data, layout.sheet.encoding), layout.sheet.delimiter
    text = data.decode(codec)
    starts = [int(text.startswith("\ufeff")), *(end.end() for end in re.finditer("\r\n?|\n", text))]
    values = {line: written(grade, target.decimal_mark) for line, grade in grades.items()}
    if target.place is None:
        below = (line for line in layout.sheet.rows if line >= layout.first_line)
        title = csv_line([target.title]).rstrip()
        values = dict.fromkeys(below, "") | values
        values |= {layout.header_line: title} if layout.header_line else {}

    parts, done = [], 0
    for line, value in sorted(values.items()):
        cells = _raw_cells(text, start := starts[line - 1], delimiter)
        parts.append(text[done:start])
        done = start + len(delimiter.join(cells))
        cells += [""] * (place - len(cells))
        if target.place is None or place == len(cells):
            cells.insert(place, "")
        if not value.startswith('"') and (delimiter in value or cells[place].startswith('"')):
            value = f'"{value}"'
        cells[place] = value
        parts.append(delimiter.join(cells))
    return "".join([*parts, text[done:]]).encode(codec, "replace")


def _raw_cells(text: str, start: int, delimiter: str) -> list[str]:
    """One row's cells as they are written, with their quotes."""
    pattern, cells = re.compile(rf'( *"([^"]|"")*+")?[^{delimiter}\r\n]*'), []
    while found := pattern.match(text, start):
        cells.append(found[0])
        if not text.startswith(delimiter, found.end()):
            break
        start = found.end() + 1
    return cells


def _exact_codec(data: bytes, encoding: str | None) -> str:
    """One that gives these very bytes back, with their byte-order mark."""
    text = decode(data, encoding).text
    for codec in (encoding,) if encoding else _UNICODE:
        with suppress(UnicodeError):
            exact = decoded(data, codec) or ""
            if exact.lstrip("\ufeff") == text and exact.encode(codec) == data:
                return codec
    return "latin-1"  # Shift JIS, for one, has two codes for some letters


def _is_full_marks_row(row: list[str]) -> bool:
    return any(comparable(text) in _FULL_MARKS_ROWS for text in row if not text[:1].isdigit())
