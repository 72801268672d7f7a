"""What a ladder knows of those who have entered."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from hegemon_kit.statistics import Z_95
from hegemon_kit.traits import MAX_PLAYERS

TABLE_SIZES = range(2, MAX_PLAYERS + 1)

PROVISIONAL_GAMES = 40
"""A version is provisional until it has played this many games."""


@dataclass(frozen=True, slots=True)
class Entrant:
    """One version of a bot on one ladder."""

    id: int
    bot_id: int
    name: str
    owner_id: int | None = None
    """None for a house bot."""
    predecessor_id: int | None = None
    """The version that it starts near. Ignored unless that is an entrant too."""
    active: bool = True
    """Shown and paired. A retired version still informs the fit."""
    anchor: bool = False
    """Held at 1500. Of several, the active one with the highest id counts."""
    seconds_per_game: float | None = None
    """The mean time that this bot alone takes in a game. Only pairing reads it."""


class Estimate(NamedTuple):
    """What pairing and pages need from a fit."""

    elo: float
    """`FittedRating.value`: on a ladder that is ranked by score, it is in the game's own units."""
    deviation: float
    """The standard error of its gap to its rivals: the mean of those that it has played, each
    weighted by what their games tell. The anchor's error is no part of it."""
    games: int

    @property
    def among_rivals(self) -> tuple[float, float]:
        """The 95% interval of its rating, with its rivals' mean taken as it stands."""
        margin = Z_95 * self.deviation
        digits = max(2, 2 - math.floor(math.log10(margin))) if margin else 9
        return round(self.elo - margin, digits), round(self.elo + margin, digits)
