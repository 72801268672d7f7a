"""Tables as a workbook or as CSV, in which text stays text."""

import io
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

import xlsxwriter

from arena.spreadsheets import csv_line

Cell = str | int | float | datetime | None
Table = Sequence[Sequence[Cell]]
"""Its first row is the header."""

CSV_TYPE = "text/csv; charset=utf-8"
WORKBOOK_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_WIDEST_PIXELS = 480


def as_csv(rows: Iterable[Sequence[Cell]], time_zone: str = "UTC") -> bytes:
    lines = (csv_line(_local(cell, time_zone) for cell in row) for row in rows)
    return "".join(lines).encode("utf-8-sig")  # Excel needs the mark to see UTF-8


def as_workbook(tables: Mapping[str, Table], time_zone: str) -> bytes:
    """Unlike CSV, it opens alike in every locale, and keeps the zeros at the start of an id."""
    content = io.BytesIO()
    options = {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with xlsxwriter.Workbook(content, options) as book:
        bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        for title, table in tables.items():
            sheet = book.add_worksheet(title)
            for row, cells in enumerate(table):
                for column, cell in enumerate(cells):
                    if not isinstance(cell, str):
                        sheet.write(row, column, _local(cell, time_zone))
                    elif cell:
                        sheet.write_string(row, column, cell, text if row else bold)
                    if isinstance(cell, datetime):  # autofit allows only for a date
                        sheet.set_column(column, column, 20)
            sheet.freeze_panes(1, 1)
            sheet.autofit(_WIDEST_PIXELS)
    return content.getvalue()


def _local(cell: Cell, time_zone: str) -> Cell:
    if isinstance(cell, datetime):
        return cell.astimezone(ZoneInfo(time_zone)).replace(tzinfo=None, microsecond=0)
    return cell
