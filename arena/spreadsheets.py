"""Tables that pass through spreadsheets."""

import csv
import io
from collections.abc import Iterable


def safe_cell(text: str) -> str:
    """Text that no spreadsheet will take for a formula."""
    return "'" + text if text.lstrip().startswith(tuple("=+-@'")) else text


def csv_line(cells: Iterable[object]) -> str:
    """One CSV row with its ending. Text is made safe, None is empty, and booleans are 1 and 0."""
    line = io.StringIO()
    csv.writer(line).writerow(
        safe_cell(cell) if isinstance(cell, str) else int(cell) if isinstance(cell, bool) else cell
        for cell in cells
    )
    return line.getvalue()
