"""The published table."""

from typing import NamedTuple

from .fit import Fit, Rating
from .records import Entrant


class Standing(NamedTuple):
    """One line of the table."""

    rank: int
    entrant: Entrant
    rating: Rating
    level_with_above: bool
    """It is not clearly different from the line above."""


def standings(fit: Fit) -> list[Standing]:
    """The active versions, best first, with ranks 1, 2, 3 and so on.

    Provisional versions come after all the others, so a lucky start tops nothing, and those with
    no games come last.
    """

    def place(entrant: Entrant) -> tuple[bool, bool, float, int]:
        rating = fit.ratings[entrant.id]
        return rating.provisional, rating.games == 0, -rating.elo, entrant.id

    table: list[Standing] = []
    for entrant in sorted((each for each in fit.entrants if each.active), key=place):
        level = bool(table) and not fit.tells_apart(table[-1].entrant.id, entrant.id)
        table.append(Standing(len(table) + 1, entrant, fit.ratings[entrant.id], level))
    return table
