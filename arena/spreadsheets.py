"""Tables that pass through spreadsheets: safe cells out, and whatever they save back in."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from .encodings import legacy_encoding, wide_encoding
from .text import shorten

# A spreadsheet that expects another delimiter starts cells where we do not.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r"(?=[\s\"]*[-=+@'\uff1d\uff0b\uff0d\uff20])"
_UNGUARDED = re.compile(_CELL_START + _FORMULA)
_GUARDED = re.compile(f"{_CELL_START}'{_FORMULA}")

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
DELIMITERS = ",;\t|"
_MAX_LINES_ABOVE_HEADER = 50
_END = "\ud800"  # no decoded file holds it
_SAVE_AGAIN = 'Save the sheet as "CSV UTF-8".'

_WHOLE_NUMBER = re.compile(
    r"""'?\+?(?P<digits>\d{1,18}|[1-9]\d{0,2}(?P<mark>[,.\ '\u2019])(?:\d{2,3}(?P=mark)){0,4}\d{3})
        (?:[.,]0{1,2}|[.,]0{4,})?""",
    re.VERBOSE | re.ASCII,
)
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d{1,17})?[Ee]\+?\d\d?", re.ASCII)
_TRUE = "1 true yes y wahr vrai verdadero verdadeiro vero waar sant sand tosi prawda истина ja oui"
_FALSE = "0 false no n falsch faux falso onwaar falskt falsk usann epätosi fałsz ложь nein non"
_BOOLEANS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)


class InvalidTable(ValueError):
    """The message names the line, where there is one, and the fix."""


def safe_cell(text: str) -> str:
    """Text that no spreadsheet will take for a formula. `Row.text` undoes it."""
    return _UNGUARDED.sub(r"\1'", text)


def csv_line(cells: Iterable[object]) -> str:
    """One CSV row with its ending. Text is made safe, None is empty, and booleans are 1 and 0."""
    line = io.StringIO()
    csv.writer(line).writerow(
        safe_cell(cell) if isinstance(cell, str) else int(cell) if isinstance(cell, bool) else cell
        for cell in cells
    )
    return line.getvalue()


def csv_file(rows: Iterable[Iterable[object]]) -> bytes:
    """Excel needs a byte-order mark to see UTF-8, and scripts trip on one: ASCII gets none."""
    text = "".join(map(csv_line, rows))
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


class Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]


class Decoded(NamedTuple):
    text: str
    guess: str | None = None
    """The legacy encoding that was assumed, if the file did not settle it. Tell the user."""


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """A file's text. Without `encoding`: Unicode in any form, else Shift JIS or Windows-1252."""
    if data.startswith(WORKBOOKS):
        raise InvalidTable(f"this is a workbook or an archive, not text. {_SAVE_AGAIN}")
    encoding = encoding or wide_encoding(data)
    try:
        return Decoded(data.decode(encoding or "utf-8").lstrip("\ufeff"))
    except LookupError:
        raise InvalidTable(f"{encoding!r} is not a text encoding. Name one like cp1251.") from None
    except UnicodeError:
        if encoding:
            raise InvalidTable(f"the file is not valid {encoding}. {_SAVE_AGAIN}") from None
    guess = legacy_encoding(data, "cp1252")
    return Decoded(data.decode(guess, errors="replace"), guess)


@dataclass(frozen=True, slots=True)
class Row:
    """Cells by column name. A cell or column that is absent is empty."""

    line: int
    cells: Mapping[str, str]
    above_header: bool = False
    """Probably a title, unless the header was sorted in among the rows."""

    def is_empty(self, column: str) -> bool:
        return not self.cells.get(column)

    def text(self, column: str) -> str:
        return _GUARDED.sub(r"\1", self.cells.get(column, ""))

    def number(self, column: str) -> float:
        """With a point or a comma before its decimals, and no mark between thousands."""
        if re.fullmatch(r"\D?[1-9]\d{0,2},\d{3}", self.text(column)):
            raise self.refuse(column, "That comma may part thousands. Remove it, or write a point.")
        cell = self.text(column).replace(",", ".").replace("\u2212", "-")
        if not re.fullmatch(r"[-+]?(\d{1,99}\.?\d*|\.\d+)([eE][-+]?\d\d?)?", cell):
            raise self.refuse(column, "Write a number such as -1234.5.")
        return float(cell)

    def integer(self, column: str) -> int:
        """A whole number from 0, even as 1,234 or 7.0."""
        cell = self.cells.get(column, "")
        if len(cell) < 10 and cell.isdecimal():
            return int(cell)
        if found := _WHOLE_NUMBER.fullmatch(unicodedata.normalize("NFKC", cell)):
            return int(re.sub(r"\D", "", found["digits"]))
        if _SCIENTIFIC.fullmatch(cell):
            number = Decimal(cell.replace(",", "."))
            # 1.23E+05 has lost digits, and 1.23E+02 has not.
            if number.adjusted() < len(number.as_tuple().digits) and number == int(number):
                return int(number)
        raise self.refuse(column, "Write a whole number in plain digits.")

    def boolean(self, column: str) -> bool:
        """1 or 0, or TRUE or FALSE in a spreadsheet's language."""
        cell = self.cells.get(column, "")
        if cell not in _BOOLEANS:
            cell = re.sub(r"^'|[.,]0+$", "", unicodedata.normalize("NFKC", cell).lower())
        if cell not in _BOOLEANS:
            raise self.refuse(column, "Write 1 or 0.")
        return _BOOLEANS[cell]

    def refuse(self, column: str, cure: str) -> InvalidTable:
        """The error to raise for a cell."""
        found = "empty" if self.is_empty(column) else repr(shorten(self.cells[column], 60))
        return InvalidTable(f"line {self.line}: {column} is {found}. {cure}")


def read_rows(text: str, required: Collection[str]) -> Iterator[Row]:
    """The rows of the table whose header has the required columns.

    Column names are taken in lower case, with `_` for spaces. The delimiter, the order of the
    columns, further columns, blank rows and repeats of the header make no difference.
    """

    def found(cells: list[str]) -> set[str]:
        return set(required).intersection(map(_column_name, cells))

    header_line, delimiter, header = find_header(
        text, lambda cells: len(found(cells)), len(required)
    )
    if missing := ", ".join(column for column in required if column not in found(header)):
        where = f"line {header_line}: the header lacks" if header else "no line is a header with"
        raise InvalidTable(f"{where} {missing}. Put the column names in the first row.")
    columns = [_column_name(cell) for cell in header]
    for column in required:
        if columns.count(column) > 1:
            raise InvalidTable(f"line {header_line}: two columns are named {column}. Remove one.")
    for line, cells in split_rows(text, delimiter):
        if any(cells) and cells != header:
            if any(cells[len(columns) :]) and line > header_line:
                raise InvalidTable(
                    f"line {line} has more cells than the header. Give every column a name, and "
                    f"put quotes around text that holds {delimiter!r}."
                )
            yield Row(line, dict(zip(columns, cells, strict=False)), line < header_line)


@lru_cache(1024)  # the header may be sorted to the end of a large file
def _column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", cell).strip().lower())


def find_header(
    text: str, count_titles: Callable[[list[str]], int], enough: int | None = None
) -> Header:
    """The line with the most known titles, as a heading above it may happen to hold one.

    Only the first lines are read, unless the search can stop at `enough` titles.
    """
    best, most = Header(0, ",", []), 0
    lines = islice(io.StringIO(text, newline=""), None if enough else _MAX_LINES_ABOVE_HEADER)
    for line, content in enumerate(lines, 1):
        for delimiter in DELIMITERS:
            with suppress(InvalidTable, StopIteration):
                _, cells = next(split_rows(content, delimiter))
                if (count := count_titles(cells)) > most:
                    best, most = Header(line, delimiter, cells), count
        if most == enough:
            break
    return best


def split_rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line, and its cells without the space round them."""
    # The reader would let an open quote swallow the rest of the file, so see that the end is a row.
    lines = chain(io.StringIO(text, newline=""), [_END])
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    with suppress(csv.Error):  # a cell of over 128 KiB
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                break
            yield line, list(map(str.strip, cells))
            line = reader.line_num + 1
    raise InvalidTable(f"line {line}: a quote is never closed. Close it, or remove it.")
