"""Writing some cells of an .xlsx file, and keeping all else in it.

A library that loads and saves a workbook drops what it does not know, such as charts and the
results of formulas. So the cells are replaced in the sheet's own text.
"""

import io
import re
from collections.abc import Iterable, Mapping
from html import escape
from zipfile import ZipFile

from arena.spreadsheets import InvalidTable
from arena.text import printable

from .formulas import depending_on
from .sheets import with_limits

_BOOK = "xl/workbook.xml"
_PREFIX = r"(?P<prefix>(?:\w+:)?)"  # some exporters write <x:row>
# The format fixes the order of a workbook's elements, and these are the ones before calcPr.
_BEFORE_CALCULATION = "sheets|functionGroups|externalReferences|definedNames"


def with_column(data: bytes, title: str, place: int, values: Mapping[int, float | str]) -> bytes:
    """`values` are by line, in the sheet of this title. Raises InvalidTable."""
    return with_limits(_with_column, data, title, place, values)


def _with_column(data: bytes, title: str, place: int, values: Mapping[int, float | str]) -> bytes:
    from openpyxl.reader.workbook import WorkbookParser  # slow to load, as in `sheets`

    source, content = ZipFile(io.BytesIO(data)), io.BytesIO()
    try:
        book = WorkbookParser(source, _BOOK, keep_links=False)
        book.parse()
        paths = {sheet.name: link.target for sheet, link in book.find_sheets()}
        edited = {_BOOK: _recalculating(source.read(_BOOK).decode())}
        outdated = depending_on(data, (title, place + 1))
        for name in {title, *(name for name, _ in outdated)}:
            addresses = {address for sheet, address in outdated if sheet == name}
            edited[paths[name]] = _without_results(source.read(paths[name]).decode(), addresses)
        edited[paths[title]] = _with_cells(edited[paths[title]], place + 1, values)
        with ZipFile(content, "w") as result:
            for member in source.infolist():
                result.writestr(member, edited.get(member.filename) or source.read(member))
    except (InvalidTable, MemoryError):
        raise
    except Exception:  # as in `sheets`
        raise InvalidTable("this workbook cannot be edited. Export it again, or as CSV.") from None
    return content.getvalue()


def _with_cells(sheet: str, column: int, values: Mapping[int, float | str]) -> str:
    from openpyxl.worksheet.cell_range import CellRange

    cells = {line: CellRange(None, column, line, column, line) for line in values}
    for merged in _elements("mergeCell", sheet):
        area = CellRange(_attribute(merged, "ref"))
        for line, cell in cells.items():
            if cell.issubset(area) and (line, column) != (area.min_row, area.min_col):
                raise InvalidTable(f"cell {cell} is merged with another. Choose another column.")

    edits, line = [], 0
    for size in _elements("dimension", sheet):  # some readers look no further than it says
        area = CellRange(_attribute(size, "ref"))
        area.expand(right=max(0, column - area.max_col))
        edits.append((size, f'<{size["prefix"]}dimension ref="{area}"/>'))
    for row in _elements("row", sheet):
        line = int(_attribute(row, "r") or line + 1)
        if line in values:
            edits.append((row, _with_cell(row, column, str(cells.pop(line)), values[line])))
    if cells:
        raise LookupError("a row was not found")
    return _replaced(sheet, edits)


def _with_cell(row: re.Match[str], column: int, name: str, value: float | str) -> str:
    from openpyxl.utils import coordinate_to_tuple

    start = end = at = 0
    body, style, x = row["body"], "", row["prefix"]
    for cell in _elements("c", body):
        at = coordinate_to_tuple(own)[1] if (own := _attribute(cell, "r")) else at + 1
        if at < column:
            start = end = cell.end()
        elif at == column:
            if _elements("f", cell[0]):  # other cells and parts of the file may refer to it
                raise InvalidTable(
                    f"cell {name} has a formula. Clear it, or choose another column."
                )
            (start, end), style = cell.span(), _attribute(cell, "s")
    new = f'<{x}c r="{name}"' + (f' s="{style}"' if style else "")
    if isinstance(value, str):
        new += f' t="inlineStr"><{x}is><{x}t>{escape(printable(value))}</{x}t></{x}is></{x}c>'
    else:
        new += f"><{x}v>{value}</{x}v></{x}c>"
    attributes = _without("spans", row)  # a hint at the row's width, which may have grown
    return f"<{x}row{attributes}>{body[:start]}{new}{body[end:]}</{x}row>"


def _without_results(sheet: str, addresses: set[str]) -> str:
    """LibreOffice ignores `_recalculating`, and computes only the formulas that have no result."""
    cells = (cell for cell in _elements("c", sheet) if _attribute(cell, "r") in addresses)
    bare = (
        (cell, _replaced(cell[0], ((v, "") for v in _elements("v", cell[0])))) for cell in cells
    )
    return _replaced(sheet, bare)


def _recalculating(book: str) -> str:
    """Asks a spreadsheet to compute all formulas when it opens the file."""
    last = _elements(f"{_BEFORE_CALCULATION}|calcPr", book)[-1]
    is_there = last["name"] == "calcPr"
    kept = _without("fullCalcOnLoad", last) if is_there else ""
    before = book[: last.start() if is_there else last.end()]
    return f'{before}<{last["prefix"]}calcPr{kept} fullCalcOnLoad="1"/>{book[last.end() :]}'


def _elements(name: str, xml: str) -> list[re.Match[str]]:
    start = rf"<{_PREFIX}(?P<name>{name})(?P<attributes>\s[^>]*?|)"
    return list(re.finditer(rf"(?s){start}(?:/>|>(?P<body>.*?)</(?P=prefix)(?P=name)\s*>)", xml))


def _replaced(xml: str, edits: Iterable[tuple[re.Match[str], str]]) -> str:
    parts, done = [], 0
    for old, new in edits:
        parts += [xml[done : old.start()], new]
        done = old.end()
    return "".join([*parts, xml[done:]])


def _attribute(element: re.Match[str], name: str) -> str:
    found = re.search(rf"""\s{name}\s*=\s*["']([^"']*)""", element["attributes"])
    return found[1] if found else ""


def _without(name: str, element: re.Match[str]) -> str:
    return re.sub(rf"""\s{name}\s*=\s*["'][^"']*.""", "", element["attributes"])
