"""What a ladder knows of those who have entered."""

from dataclasses import dataclass
from typing import NamedTuple

from hegemon_kit.game import MAX_PLAYERS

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
    """All that pairing needs from a fit, to be kept between ticks."""

    elo: float
    deviation: float
    games: int
