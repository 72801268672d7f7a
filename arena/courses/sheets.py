"""A course's table as rows of text, whether it was saved as text or as a workbook."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from arena import child
from arena.spreadsheets import WORKBOOKS, InvalidTable, decode, find_header, split_rows

MAX_BYTES = 4 * 1024 * 1024
MAX_STUDENTS = 5000
MAX_COLUMNS = 1000
TOP_ROWS = 50
"""The header is among these, and they show what each column holds."""

_SAVE_AGAIN = "Save the sheet as .xlsx or as CSV."

Rows = dict[int, list[str]]
"""The cells of each row that is not empty, by the line on which it starts."""


class Sheet(NamedTuple):
    rows: Rows
    delimiter: str = ""
    """Empty for a workbook."""
    title: str = ""
    """Of the sheet that was chosen from a workbook."""
    notes: tuple[str, ...] = ()
    encoding: str | None = None
    """Of text that is not Unicode."""


def read_sheet(
    data: bytes, count_titles: Callable[[list[str]], int], encoding: str | None = None
) -> Sheet:
    """Of several delimiters or sheets, the one that shows most titles. Raises InvalidTable."""
    if len(data) > MAX_BYTES:
        raise InvalidTable(f"the file is over {MAX_BYTES >> 20} MiB. Remove the other columns.")
    if data.startswith(WORKBOOKS):
        sheet = _read_workbook(data, count_titles)
    else:
        sheet = _read_text(data, count_titles, encoding)
    if not sheet.rows:
        raise InvalidTable("the file is empty. Export it again.")
    if len(sheet.rows) > MAX_STUDENTS + 1:
        raise InvalidTable(f"the sheet has over {MAX_STUDENTS:,} rows. Split it into parts.")
    if any(any(cells[MAX_COLUMNS:]) for cells in sheet.rows.values()):
        raise InvalidTable(f"the sheet has over {MAX_COLUMNS:,} columns. Remove some.")
    return sheet


def is_xlsx(data: bytes) -> bool:
    return data.startswith(b"PK") and b"xl/workbook.xml" in data


def _read_text(
    data: bytes, count_titles: Callable[[list[str]], int], encoding: str | None
) -> Sheet:
    text, guess = decode(data, encoding)
    if text.startswith(("%PDF", "<")) or "\0\0" in text:
        raise InvalidTable(f"this is not a table. {_SAVE_AGAIN}")
    header = find_header(text, count_titles)
    top = text.splitlines()[:TOP_ROWS]
    # The comma comes last, because names hold commas too.
    likeliest = max("\t;|,", key=lambda mark: sum(mark in line for line in top))
    delimiter = header.delimiter if header.line else likeliest
    note = f'Read as {guess}. If names look wrong, save the sheet as "CSV UTF-8".'
    rows = _filled(split_rows(text, delimiter))
    return Sheet(rows, delimiter, notes=(note,) if guess else (), encoding=encoding or guess)


def with_limits(work: Callable[..., child.Result], data: bytes, *arguments: Any) -> child.Result:
    """For all that opens a workbook: a few bytes can make its libraries ask for gigabytes."""
    try:
        return child.call(work, data, *arguments, memory_mib=768, seconds=30)
    except child.TooCostly:
        raise InvalidTable(
            "the workbook takes too much memory or time to read. Clear any cell that is far from "
            "the table, or save only the sheet with the students, as CSV."
        ) from None


def _visible_sheets(data: bytes) -> list[Sheet]:
    try:
        return list(_sheets(data))
    except (InvalidTable, MemoryError):
        raise
    except Exception:  # a damaged file raises whatever the library's parsers do
        raise InvalidTable(
            f"this is an archive, or a workbook that is damaged or has a password. {_SAVE_AGAIN}"
        ) from None


def _read_workbook(data: bytes, count_titles: Callable[[list[str]], int]) -> Sheet:
    sheets = with_limits(_visible_sheets, data)

    def merit(sheet: Sheet) -> int:
        return max(map(count_titles, islice(sheet.rows.values(), TOP_ROWS)), default=-1)

    best = max(sheets, key=merit, default=Sheet({}))
    if sum(bool(sheet.rows) for sheet in sheets) > 1:
        return best._replace(notes=(f"Only the sheet {best.title!r} is read.",))
    return best


def _sheets(data: bytes) -> Iterator[Sheet]:
    # Imported only now, as only the child process needs them.
    import openpyxl
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    if is_xlsx(data):  # openpyxl also knows the format that shows the number 71 as 0071
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # exporters misstate them
                rows = ([_shown(c.value, c.number_format) for c in row] for row in sheet.rows)
                yield Sheet(_filled(enumerate(rows, 1)), title=sheet.title)
    else:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for tab in book.sheets_metadata:
            if tab.visible == SheetVisibleEnum.Visible:
                values = book.get_sheet_by_name(tab.name).to_python(skip_empty_area=False)
                rows = (list(map(_shown, row)) for row in values)
                yield Sheet(_filled(enumerate(rows, 1)), title=tab.name)


def _shown(value: object, number_format: str | None = None) -> str:
    if type(value) in (int, float) and re.fullmatch(r"\d+(\.0)?", str(value)):
        is_padded = number_format and not number_format.strip("0")
        return str(value).removesuffix(".0").zfill(len(number_format or "") if is_padded else 0)
    return "" if value is None else str(value).strip()


def _filled(rows: Iterable[tuple[int, list[str]]]) -> Rows:
    return dict(islice((row for row in rows if any(row[1])), MAX_STUDENTS + 2))
