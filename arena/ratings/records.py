"""What a ladder knows: who has entered, and how their matches ended."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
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


class Game(NamedTuple):
    """How a game ended, by slot of its match and not by seat. Rank 1 is the best."""

    ranks: Sequence[int]
    forfeits: Sequence[bool]


class Match(NamedTuple):
    """One deal, played once in each rotation of the seats."""

    versions: Sequence[int]
    """The version in each slot. A house bot may fill several."""
    games: Sequence[Game]
    id: int = 0
    finished: datetime | None = None
    fingerprints: Sequence[str] = ()
    """Each game's `repeats.fingerprint`. May be left out if all are empty."""


class Estimate(NamedTuple):
    """All that pairing needs from a fit, to be kept between ticks."""

    elo: float
    deviation: float
    games: int
