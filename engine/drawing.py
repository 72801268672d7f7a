"""A few shapes, from which a game's `picture` is made."""

from typing import Self

# The hues that the viewer gives the seats.
SEAT_COLORS = (
    *("#0f8a96", "#d9690f", "#c23a88", "#6b8714"),
    *("#3a67c9", "#7d55c7", "#8a5a35", "#5b6470"),
)
_PAPER, _SQUARE, _LINE, _INK = "#fbf8f1", "#efe8d8", "#c9bfa8", "#26221c"
_PIXELS = 64

Color = int | str
"""A seat's number, or any CSS colour."""


class Picture:
    """An SVG drawing on a grid of `width` by `height` cells.

    Each shape takes the column and row of its cell, from 0 at the top left. Fractions work too.
    """

    def __init__(self, width: float, height: float, background: Color = _PAPER) -> None:
        self._size = width, height
        self._shapes: list[str] = []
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

    def card(self, x: float, y: float, text: object = None, color: Color = _INK) -> Self:
        """With no text, it lies face down."""
        fill = _css(color) if text is None else "white"
        edge = {"rx": 0.08, "stroke": _css(color), "stroke_width": 0.03}
        self.shape("rect", x=x + 0.15, y=y + 0.04, width=0.7, height=0.92, fill=fill, **edge)
        return self if text is None else self.label(x, y, text, color, 0.36)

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
        across = {"start": 0.1, "middle": 0.5, "end": 0.9}[align]
        # Scaled down from a usual size, as browsers draw very small fonts badly.
        place = f"translate({x + across:g} {y + 0.5:g}) scale({size / 16:g})"
        return self.shape("text", text, transform=place, y=5.5, fill=_css(color), text_anchor=align)

    def line(
        self, x1: float, y1: float, x2: float, y2: float, color: Color = _INK, width: float = 0.08
    ) -> Self:
        """From the middle of one cell to the middle of another."""
        path = f"M{x1 + 0.5:g} {y1 + 0.5:g}L{x2 + 0.5:g} {y2 + 0.5:g}"
        style = {"stroke": _css(color), "stroke_width": width, "stroke_linecap": "round"}
        return self.shape("path", d=path, **style)

    def shape(self, tag: str, text: object = "", /, **attributes: object) -> Self:
        """Any SVG element. Write `_` for `-` in an attribute's name."""
        written = "".join(
            f' {name.replace("_", "-")}="{_escaped(value)}"' for name, value in attributes.items()
        )
        ending = "/>" if text == "" else f">{_escaped(text)}</{tag}>"
        self._shapes.append(f"<{tag}{written}{ending}")
        return self

    def __str__(self) -> str:
        width, height = self._size
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" '
            f'width="{width * _PIXELS:g}" height="{height * _PIXELS:g}" '
            f'font-family="sans-serif" font-size="16" font-weight="600">'
            f"{''.join(self._shapes)}</svg>"
        )


def _css(color: Color) -> str:
    return SEAT_COLORS[color] if isinstance(color, int) else color


def _escaped(value: object) -> str:
    text = f"{value:g}" if isinstance(value, float) else str(value)
    return "".join(
        f"&#{ord(letter)};" if letter in '&<>"' else letter for letter in text if letter >= " "
    )
