"""A few shapes, from which a game's `picture` is made."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple, Self

# The hues that the viewer gives the seats.
SEAT_COLORS = (
    *("#0f8a96", "#d9690f", "#c23a88", "#6b8714"),
    *("#3a67c9", "#7d55c7", "#8a5a35", "#5b6470"),
)
_PAPER, _SQUARE, _LINE, _INK = "#fbf8f1", "#efe8d8", "#c9bfa8", "#26221c"
_PIXELS = 64
_PIPS = ("", "4", "26", "246", "0268", "02468", "023568")  # by face: places in a 3 by 3 grid
_HEAT = ("#1b2a4a", "#2a7f8f", "#f5e07a")
_SHADES = 16
_ESCAPES = dict.fromkeys(range(32)) | {ord(sign): f"&#{ord(sign)};" for sign in '&<>"'}

Color = int | str
"""A seat's number, or any CSS colour."""


class Mark(NamedTuple):
    action: Any
    places: tuple[tuple[float, ...], ...]
    """What a person touches, in order. Each is (x, y, width, height), as shares of the picture."""


class Picture:
    """An SVG drawing on a grid of `width` by `height` cells.

    Each shape takes the column and row of its cell, from 0 at the top left. Fractions work too.
    """

    def __init__(self, width: float, height: float, background: Color = _PAPER) -> None:
        self.marks: list[Mark] = []
        """They are no part of the SVG. A page lays its own buttons over the image."""
        self._size = width, height
        self._shapes: list[str] = []
        self._defined: set[str] = set()
        self._labelled: list[tuple[float, float]] = []
        self.square(0, 0, background, width, height)

    def grid(self, columns: int, rows: int, x: float = 0, y: float = 0) -> Self:
        self.square(x, y, _SQUARE, columns, rows)
        lines = [f"M{x + column:g} {y:g}v{rows}" for column in range(columns + 1)]
        lines += [f"M{x:g} {y + row:g}h{columns}" for row in range(rows + 1)]
        return self.shape("path", d="".join(lines), stroke=_LINE, stroke_width=0.03)

    def square(self, x: float, y: float, color: Color, width: float = 1, height: float = 1) -> Self:
        return self.shape("rect", x=x, y=y, width=width, height=height, fill=_css(color))

    def piece(self, x: float, y: float, color: Color, text: object = "", size: float = 0.8) -> Self:
        """A disc, `size` cells wide."""
        self.shape("circle", cx=x + 0.5, cy=y + 0.5, r=size / 2, fill=_css(color))
        return self.label(x, y, text, "white", size / 2)

    @contextmanager
    def named(self, name: object, x: float, y: float, details: object = "") -> Iterator[Self]:
        """What is drawn inside at (0, 0) is one piece, in this cell. It glides to wherever the
        next picture has that name, and a touch shows its `details`: text, or a dict."""
        if isinstance(details, Mapping):
            details = ", ".join(f"{key}: {value}" for key, value in details.items())
        self._shapes.append(
            f'<g data-piece="{_escaped(name)}" transform="translate({x + 0.5:g} {y + 0.5:g})" '
            f'data-details="{_escaped(details)}"><g transform="translate(-.5 -.5)">'
        )
        labelled = len(self._labelled)
        yield self
        self._labelled[labelled:] = [(x + dx, y + dy) for dx, dy in self._labelled[labelled:]]
        self._shapes.append("</g></g>")

    def heat(
        self,
        rows: Iterable[Iterable[float]],
        low: float,
        high: float,
        colors: Sequence[str] = _HEAT,
        x: float = 0,
        y: float = 0,
    ) -> Self:
        """A cell for each number, shaded through `colors`, written "#rrggbb", from low to high."""
        if not low < high or len(colors) < 2 or any(len(color) != 7 for color in colors):
            raise ValueError('heat needs low below high, and two or more colours like "#1b2a4a"')
        paths: dict[int, str] = defaultdict(str)
        for down, row in enumerate(rows):
            for shade, path in _shaded(tuple(row), low, high, x, y + down + 0.5):
                paths[shade] += path
        for shade, path in sorted(paths.items()):
            color = _blend(colors, shade / (_SHADES - 1))
            self.shape("path", d=path, stroke=color, shape_rendering="crispEdges")
        return self

    def card(self, x: float, y: float, text: object = None, color: Color = _INK) -> Self:
        """With no text, it lies face down."""
        fill = _css(color) if text is None else "white"
        edge = {"rx": 0.08, "stroke": _css(color), "stroke_width": 0.03}
        self.shape("rect", x=x + 0.15, y=y + 0.04, width=0.7, height=0.92, fill=fill, **edge)
        return self if text is None else self.label(x, y, text, color, 0.36)

    def die(self, x: float, y: float, face: int | None, color: Color, size: float = 0.8) -> Self:
        """A face from 1 to 6, or None for a die that is hidden."""
        name = f"die{face or 0}"
        if name not in self._defined:  # drawn once and used again, as a table holds many dice
            self._defined.add(name)
            self._shapes.append(f'<defs><g id="{name}" transform="translate(-0.5 -0.5)">')
            self.shape("rect", width=1, height=1, rx=0.2)
            places = (divmod(int(place), 3) for place in _PIPS[face or 0])
            self.pieces([((dx - 1) / 4, (dy - 1) / 4) for dy, dx in places], "white", 0.18)
            labelled = len(self._labelled)
            self.label(0, 0, "" if face else "?", "white", 0.5)
            del self._labelled[labelled:]  # a definition lies in no cell
            self._shapes.append("</g></defs>")
        self._labelled.append((x, y))
        place = f"translate({x + 0.5:g} {y + 0.5:g})scale({size:g})"
        return self.shape("use", href=f"#{name}", transform=place, fill=_css(color))

    def squares(self, cells: Iterable[tuple[float, float]], color: Color) -> Self:
        """Many cells of one colour. It takes far fewer bytes than a `square` for each."""
        path = _outline(tuple(map(tuple, cells)))
        return self.shape("path", d=path, fill=_css(color)) if path else self

    def pieces(self, cells: Iterable[tuple[float, float]], color: Color, size: float = 0.8) -> Self:
        """Many discs of one colour. It takes far fewer bytes than a `piece` for each."""
        return self.lines([(x, y, x, y) for x, y in cells], color, size)

    def label(
        self,
        x: float,
        y: float,
        text: object,
        color: Color = _INK,
        size: float = 0.4,
        align: str = "middle",
    ) -> Self:
        """`align` is "start", "middle" or "end" of the cell."""
        if text == "":
            return self
        self._labelled.append((x, y))
        across = {"start": 0.1, "middle": 0.5, "end": 0.9}[align]
        # Scaled down from a usual size, as browsers draw very small fonts badly.
        place = f"translate({x + across:g} {y + 0.5:g}) scale({size / 16:g})"
        return self.shape("text", text, transform=place, y=5.5, fill=_css(color), text_anchor=align)

    def line(
        self, x1: float, y1: float, x2: float, y2: float, color: Color = _INK, width: float = 0.08
    ) -> Self:
        """From the middle of one cell to the middle of another."""
        return self.lines([(x1, y1, x2, y2)], color, width)

    def lines(
        self, ends: Iterable[tuple[float, float, float, float]], color: Color, width: float = 0.08
    ) -> Self:
        """Many lines of one colour, each as (x1, y1, x2, y2)."""
        path = "".join([_stroke(*line) for line in ends])
        style = {"stroke": _css(color), "stroke_width": round(width, 3), "stroke_linecap": "round"}
        return self.shape("path", d=path, **style) if path else self

    def shape(self, tag: str, text: object = "", /, **attributes: object) -> Self:
        """Any SVG element. Write `_` for `-` in an attribute's name."""
        is_plain = {type(text), *map(type, attributes.values())} <= {str, int, float}
        element = _element if is_plain else _element.__wrapped__
        self._shapes.append(element(tag, text, **attributes))
        return self

    def mark(self, action: Any, *places: Sequence[float]) -> Self:
        """Let a person choose the action by touching these places, one after another.

        A place is a cell, (x, y), or a rectangle, (x, y, width, height). Nothing is drawn.
        """
        if not places or any(not isinstance(at, Sized) or len(at) not in (2, 4) for at in places):
            raise ValueError("mark needs one or more places, each (x, y) or (x, y, width, height)")
        width, height = self._size
        boxes = ((*place, 1, 1)[:4] for place in places)
        shares = tuple((x / width, y / height, w / width, h / height) for x, y, w, h in boxes)
        self.marks.append(Mark(action, shares))
        return self

    def __str__(self) -> str:
        width, height = self._size
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" '
            f'width="{width * _PIXELS:g}" height="{height * _PIXELS:g}" '
            f'font-family="sans-serif" font-size="16" font-weight="600">'
            f"{''.join(self._shapes)}</svg>"
        )


def has_text_in(picture: Picture, place: Sequence[float]) -> bool:
    """Whether a mark's place has a label or a die, which a page must not cover."""
    left, top, across, down = place
    width, height = picture._size
    return any(
        left < (x + 0.5) / width < left + across and top < (y + 0.5) / height < top + down
        for x, y in picture._labelled
    )


def _css(color: Color) -> str:
    return SEAT_COLORS[color] if isinstance(color, int) else color


def _escaped(value: object) -> str:
    text = f"{value:g}" if isinstance(value, float) else str(value)
    return text.translate(_ESCAPES)


# A game draws much the same for every seat, and from round to round. So these remember.


@lru_cache(maxsize=512)
def _element(tag: str, text: object, /, **attributes: object) -> str:
    written = "".join(
        [f' {name.replace("_", "-")}="{_escaped(value)}"' for name, value in attributes.items()]
    )
    return f"<{tag}{written}" + ("/>" if text == "" else f">{_escaped(text)}</{tag}>")


@lru_cache(maxsize=32)
def _outline(cells: tuple[tuple[float, ...], ...]) -> str:
    runs: list[list[float]] = []
    for y, x in sorted([(y, x) for x, y in cells]):
        if runs and runs[-1][1] == y and runs[-1][0] + runs[-1][2] == x:
            runs[-1][2] += 1
        else:
            runs.append([x, y, 1])
    return "".join([_bar(*run) for run in runs])


@lru_cache(maxsize=8192)
def _bar(x: float, y: float, length: int) -> str:
    return f"M{x:g} {y:g}h{length}v1h-{length}z"


@lru_cache(maxsize=8192)
def _stroke(x1: float, y1: float, x2: float, y2: float) -> str:
    return f"M{x1 + 0.5:.4g} {y1 + 0.5:.4g}l{x2 - x1:.4g} {y2 - y1:.4g}"


@lru_cache(maxsize=1024)
def _shaded(
    row: tuple[float, ...], low: float, high: float, x: float, y: float
) -> list[tuple[int, str]]:
    """A row of a heat map, as a path for each shade."""
    scale, paths = (_SHADES - 1) / (high - low), defaultdict[int, str](str)
    shades = [round((min(max(value, low), high) - low) * scale) for value in row]
    for shade, run in groupby(shades):
        paths[shade] += f"M{x:g} {y:g}h{(length := len(list(run)))}"
        x += length
    return list(paths.items())


def _blend(colors: Sequence[str], share: float) -> str:
    place = share * (len(colors) - 1)
    first = min(int(place), len(colors) - 2)
    ends = zip(*(bytes.fromhex(color[1:]) for color in colors[first : first + 2]), strict=True)
    return "#" + bytes(round(one + (other - one) * (place - first)) for one, other in ends).hex()
