"""The board and the moves as numbers, for learning."""

from typing import Any

LARGEST = 1


def action_names(seat: int, players: int) -> range:
    return range(7)


def encode(view: dict[str, Any], seat: int) -> list[int]:
    """For each cell, whether it holds the seat's own disc; then whether it holds the other's."""
    cells = "".join(view["board"])
    return [cell == disc for disc in (str(seat), str(1 - seat)) for cell in cells]
