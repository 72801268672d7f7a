"""Which formulas of a workbook may give another result once a column has changed."""

import io
import re

_HIDES_ADDRESSES = re.compile(r"(?i)(INDIRECT|OFFSET)\(|#")
_AREA = re.compile(r"(?i)[A-Z]{1,3}\d+(:[A-Z]{1,3}\d+)?|[A-Z]{1,3}:[A-Z]{1,3}")

Column = tuple[str, int]
"""A sheet's title, and a number from 1."""


def depending_on(data: bytes, column: Column) -> set[tuple[str, str]]:
    """The sheet and address of each that reads this column, directly or through other columns."""
    import openpyxl  # slow to load, as in `sheets`

    formulas = []
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True):
        sheet.reset_dimensions()
        for cell in (cell for row in sheet.rows for cell in row if cell.data_type == "f"):
            read = _columns_read(str(getattr(cell.value, "text", cell.value)), sheet.title)
            formulas.append((sheet.title, cell, {column} if read is None else read))
    changed = {column}
    while True:
        found = [(title, cell) for title, cell, read in formulas if read & changed]
        if not (more := {(title, cell.column or 0) for title, cell in found} - changed):
            return {(title, cell.coordinate) for title, cell in found}
        changed |= more


def _columns_read(formula: str, own_sheet: str) -> set[Column] | None:
    """None if its text does not say, as with a named range."""
    from openpyxl.formula.tokenizer import Token, Tokenizer
    from openpyxl.utils import range_boundaries

    if not formula.startswith("=") or _HIDES_ADDRESSES.search(formula):
        return None
    columns = set()
    for token in Tokenizer(formula).items:
        if token.subtype == Token.RANGE:
            sheet, _, area = token.value.rpartition("!")
            if ":" in sheet or not _AREA.fullmatch(area := area.replace("$", "")):
                return None
            first, _, last, _ = range_boundaries(area)
            title = sheet.strip("'").replace("''", "'") or own_sheet
            columns |= {(title, number) for number in range(first or 1, (last or 1) + 1)}
    return columns
