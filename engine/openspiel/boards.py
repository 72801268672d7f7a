"""Pictures of the best-known boards. They are drawn from OpenSpiel's text, as a replay holds it."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from hegemon_kit.drawing import SEAT_COLORS, Picture

Cell = tuple[float, float]

_MARGIN = 0.6
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_GO_LETTERS = _LETTERS.replace("i", "")
_GO_ROW = re.compile(r"(?m)^ ?\d+ ([+XO]+)$")
_BLACK, _WHITE, _FAINT, _LAST = "#24211d", "#fdfcf8", "#6b6252", "#f2cd4f"
_LIGHT, _DARK, _WOOD, _FELT = "#f0dfc0", "#b58a5f", "#e3bd77", "#2f7d52"
_BASE = "M24 88v-9h52v9z"
# Outlines in a square of 100. Fonts differ too much to draw the pieces as letters.
_CHESSMEN = {
    "p": "M32 79q11-13 12-27h-7v-6h6a13 13 0 1 1 14 0h6v6h-7q1 14 12 27z",
    "r": "M31 79l4-39l-7-6v-17h10v8h7v-8h10v8h7v-8h10v17l-7 6l4 39zM35 40h30",
    "n": "M31 79q1-15 19-32q-9 1-15 7q-5 6-11 2q-7-4-3-10l15-21l1-12l9 8q30 2 27 58zM38 33h1",
    "b": "M33 79l9-16q-21-17 5-40a5.5 5.5 0 1 1 6 0q26 23 5 40l9 16zM42 63h16M57 34l-8 13",
    "q": "M30 79l-14-48l18 21l1-32l11 28l4-35l4 35l11-28l1 32l18-21l-14 48zM28 70h44",
    "k": "M47 37v-12h-7v-6h7v-8h6v8h7v6h-7v12zM31 79c-26-33-5-52 19-38c24-14 45 5 19 38zM50 41v28",
}


class BoardView(NamedTuple):
    text: str
    last: str
    """The name of the latest move."""
    seat: int | None
    """Who is looking."""
    choices: dict[int, str]
    """That seat's actions, each with a name that says its cells."""


class _Board:
    """A picture of a grid with its coordinates. Row 0 is the first row of the text."""

    def __init__(
        self,
        rows: Sequence[str],
        *,
        letters: str = _LETTERS,
        counts_down: bool = False,
        is_turned: bool = False,
        sides: Sequence[str] = (),
    ) -> None:
        self.rows, self.width, self.height = rows, len(rows[0]), len(rows)
        self._letters, self._counts_down, self._is_turned = letters, counts_down, is_turned
        scale = max(1, self.width / 12)
        self._margin = margin = _MARGIN * scale
        foot = margin * (2 if sides else 1)
        self.picture = picture = Picture(self.width + 2 * margin, self.height + margin + foot)
        size, outside = 0.3 * scale, 0.5 + margin / 2
        for column in range(self.width):
            x = self.at(column, 0)[0]
            picture.label(x, margin + self.height - 1 + outside, letters[column], _FAINT, size)
        for row in range(self.height):
            number = row + 1 if counts_down else self.height - row
            picture.label(margin - outside, self.at(0, row)[1], number, _FAINT, size)
        for seat, side in enumerate(sides):
            x, y = margin + self.width / 2 + (2.2 * seat - 2.2) * scale, self.height + 2.4 * margin
            picture.piece(x - 0.5, y - 0.5, seat, size=size)
            picture.label(x - 0.1 + size, y - 0.5, side, size=size, align="start")

    def at(self, column: int, row: int) -> Cell:
        if self._is_turned:
            column, row = self.width - 1 - column, self.height - 1 - row
        return column + self._margin, row + self._margin

    def cells(self, symbols: str) -> list[Cell]:
        return [self.at(x, y) for x, y, symbol in _symbols(self.rows) if symbol in symbols]

    def named(self, name: str) -> list[Cell]:
        """The cells in a name such as e2e4. Rows after the ninth may be written : ; < and so on."""
        cells = []
        for letter, digits in re.findall(r"([a-z])(\d\d?|[:-@])", name):
            number = int(digits) if digits.isdigit() else ord(digits) - ord("0")
            row = number - 1 if self._counts_down else self.height - number
            cells.append(self.at(self._letters.find(letter), row))
        return cells

    def fill(self, color: str) -> None:
        self.picture.square(self._margin, self._margin, color, self.width, self.height)

    def chequer(self, last: str) -> None:
        self.fill(_LIGHT)
        dark = [self.at(x, y) for x, y, _ in _symbols(self.rows) if (x + self.height - y) % 2]
        self.picture.squares(dark, _DARK).squares(self.named(last), f"{_LAST}b0")

    def discs(self, symbols: str, color: int | str, size: float, edge: str = _BLACK) -> None:
        cells = self.cells(symbols)
        self.picture.pieces(cells, edge, size).pieces(cells, color, size - 0.07)

    def marked(self, choices: dict[int, str]) -> Picture:
        for action, name in choices.items():
            if cells := self.named(name):
                self.picture.mark(action, *cells)
        return self.picture


def chess(position: BoardView) -> Picture:
    ranks = position.text.split()[0].split("/")
    rows = [re.sub(r"\d", lambda gap: "." * int(gap[0]), rank) for rank in ranks]
    board = _Board(rows, is_turned=position.seat == 0, sides=("Black", "White"))
    board.chequer("".join(re.findall(r"[a-h]\d", position.last)[-1:]))
    for column, row, symbol in _symbols(rows):
        if outline := _CHESSMEN.get(symbol.lower()):
            x, y = board.at(column, row)
            board.picture.shape(
                "path",
                d=outline + _BASE,
                transform=f"translate({x:g} {y:g})scale(.01)",
                fill=_WHITE if symbol.isupper() else "#4a443c",
                stroke="#14120f",
                stroke_width=3,
                stroke_linejoin="round",
                stroke_linecap="round",
            )
    return board.marked(position.choices)


def go(position: BoardView) -> Picture:
    rows = _GO_ROW.findall(position.text)
    board = _Board(rows, letters=_GO_LETTERS, sides=("Black", "White"))
    board.fill(_WOOD)
    size, last = len(rows), len(rows) - 1
    lines = [(*board.at(0, n), *board.at(last, n)) for n in range(size)]
    lines += [(*board.at(n, 0), *board.at(n, last)) for n in range(size)]
    edge = 3 if size >= 13 else 2
    stars = [edge, last - edge, *([last // 2] if size >= 15 and size % 2 else [])]
    points = [board.at(x, y) for x in stars for y in stars if size >= 7]
    board.picture.lines(lines, "#5a4420", 0.035).pieces(points, "#5a4420", 0.2)
    board.discs("X", _BLACK, 0.96)
    board.discs("O", _WHITE, 0.96)
    board.picture.pieces(board.named(position.last), "#d9432f", 0.3)
    return board.marked(position.choices)


def go_stones(text: str, symbol: str) -> list[str]:
    """The points that hold this symbol, named like d4."""
    rows = _GO_ROW.findall(text)
    return [f"{_GO_LETTERS[x]}{len(rows) - y}" for x, y, one in _symbols(rows) if one == symbol]


def othello(position: BoardView) -> Picture:
    rows = [row.replace(" ", "") for row in re.findall(r"(?m)^\d ([-xo ]+) \d$", position.text)]
    board = _Board(rows, counts_down=True, sides=("Black", "White"))
    board.fill(_FELT)
    (left, top), (right, bottom) = board.at(0, 0), board.at(board.width, board.height)
    lines = [(left + n - 0.5, top - 0.5, left + n - 0.5, bottom - 0.5) for n in range(9)]
    lines += [(left - 0.5, top + n - 0.5, right - 0.5, top + n - 0.5) for n in range(9)]
    board.picture.lines(lines, "#1c5436", 0.04)
    board.discs("x", _BLACK, 0.84)
    board.discs("o", _WHITE, 0.84)
    board.picture.pieces(board.named(position.last), "#d9432f", 0.2)
    return board.marked(position.choices)


def checkers(position: BoardView) -> Picture:
    board = _Board(_numbered_rows(position.text), is_turned=position.seat == 1)
    board.chequer(position.last)
    for seat, symbols in enumerate(("o8", "+*")):
        board.discs(symbols, seat, 0.8)
        board.picture.pieces(board.cells(symbols), "#ffffff30", 0.52)
    for x, y in board.cells("8*"):
        crown = f"M{x + 0.33:g} {y + 0.63:g}l-.05-.25l.13.1l.09-.16l.09.16l.13-.1l-.05.25z"
        board.picture.shape("path", d=crown, fill=_WHITE)
    return board.marked(position.choices)


def breakthrough(position: BoardView) -> Picture:
    board = _Board(_numbered_rows(position.text), is_turned=position.seat == 0)
    board.chequer(position.last)
    for seat, symbol in enumerate("bw"):
        board.discs(symbol, seat, 0.72)
    return board.marked(position.choices)


def hex_board(position: BoardView) -> Picture:
    rows = [row.replace(" ", "") for row in position.text.splitlines()]
    width, height, rise = len(rows[0]), len(rows), 0.866

    def at(column: float, row: float) -> Cell:
        return 1 + column + row / 2, 1 + row * rise

    def named(name: str) -> list[Cell]:
        found = re.findall(r"([a-z])(\d+)", name)
        return [at(_LETTERS.find(letter), int(number) - 1) for letter, number in found]

    picture = Picture(width + (height - 1) / 2 + 2, (height - 1) * rise + 2.7)
    a, b, c, d = (
        at(column, row)
        for row in (-0.55, height - 0.45)
        for column in (-0.55, width - 0.45)  # the corners
    )
    picture.lines([(*a, *b), (*c, *d)], 0, 0.45).lines([(*a, *c), (*b, *d)], 1, 0.45)
    corners = (at(column, row) for column, row, _ in _symbols(rows))
    outline = "l.5.289v.577l-.5.289l-.5-.289v-.577z"
    cells = "".join(f"M{x + 0.5:.4g} {y - 0.077:.4g}{outline}" for x, y in corners)
    picture.shape("path", d=cells, fill=_LIGHT, stroke=_FAINT, stroke_width=0.03)
    for column in range(width):
        picture.label(*at(column, -1.15), _LETTERS[column], _FAINT, 0.36)
    for row in range(height):
        picture.label(*at(-1.2, row), row + 1, _FAINT, 0.36)
    # Stones that touch an edge may have letters of their own.
    for seat, symbols in enumerate(("xXyz", "oOpq")):
        picture.pieces([at(x, y) for x, y, one in _symbols(rows) if one in symbols], seat, 0.76)
    picture.pieces(named(position.last), _WHITE, 0.22)
    for action, name in position.choices.items():
        for x, y in named(name):
            picture.mark(action, (x, y + (1 - rise) / 2, 1, rise))
    return picture


def tic_tac_toe(position: BoardView) -> Picture:
    picture = Picture(6.4, 6.4)
    bars = [(n, -0.1, n, 5.5) for n in (1.7, 3.7)] + [(-0.1, n, 5.5, n) for n in (1.7, 3.7)]
    picture.lines(bars, _FAINT)
    for column, row, symbol in _symbols(position.text.split()):
        x, y = 0.7 + 2 * column, 0.7 + 2 * row
        if symbol == "x":
            picture.lines([(x - 0.5, y - dy, x + 0.5, y + dy) for dy in (0.5, -0.5)], 0, 0.22)
        elif symbol == "o":
            ring = {"fill": "none", "stroke": SEAT_COLORS[1], "stroke_width": 0.22}
            picture.shape("circle", cx=x + 0.5, cy=y + 0.5, r=0.55, **ring)
    for action in position.choices:
        picture.mark(action, (0.2 + 2 * (action % 3), 0.2 + 2 * (action // 3), 2, 2))
    return picture


def connect_four(position: BoardView) -> Picture:
    rows = position.text.split()
    picture = Picture(len(rows[0]), len(rows), "#26324a")
    colors: dict[str, int | str] = {".": "#f4efe4", "x": 0, "o": 1}
    for symbol, color in colors.items():
        picture.pieces([(x, y) for x, y, one in _symbols(rows) if one == symbol], color)
    for action in position.choices:
        picture.mark(action, (action, 0, 1, len(rows)))
    return picture


def _numbered_rows(text: str) -> list[str]:
    """Each line starts with its number, and the last has the columns' letters."""
    *lines, letters = text.strip("\n").split("\n")
    return [line[-len(letters.strip()) :] for line in lines]


def _symbols(rows: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    return ((x, y, symbol) for y, row in enumerate(rows) for x, symbol in enumerate(row))


BOARDS: dict[str, Callable[[BoardView], Picture]] = {
    "breakthrough": breakthrough,
    "checkers": checkers,
    "chess": chess,
    "connect_four": connect_four,
    "go": go,
    "hex": hex_board,
    "othello": othello,
    "tic_tac_toe": tic_tac_toe,
}
