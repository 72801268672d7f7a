"""All that lies on the table. `game.py` says how it changes."""

from hegemon_kit.game import Game

from .cards import Thresholds
from .draft import Draft

Secret = tuple[tuple[int, ...], int]
"""Cards that moved face down, and the seat that saw them besides the mover."""
Record = tuple[int, str, Secret | None]
"""An event with nothing hidden: the seat, its action and the secret."""
Markers = tuple[tuple[int, ...], ...]


class Position(Game):
    """Piles that change often are lists of six counts. Copies share all else."""

    __slots__ = (
        "_legal",
        "areas",
        "deck",
        "democracies",
        "discard",
        "draft",
        "drawn",
        "embargoes",
        "forfeited",
        "give_to",
        "hand_limit",
        "hands",
        "history",
        "opponents",
        "pending",
        "players",
        "result",
        "round",
        "seat",
        "table",
        "used_discard",
        "used_permanent",
    )

    table: Thresholds
    opponents: tuple[tuple[int, ...], ...]
    deck: tuple[int, ...]
    drawn: int
    hands: list[list[int]]
    areas: list[list[int]]
    discard: list[int]
    embargoes: Markers
    democracies: Markers
    draft: Draft | None
    round: int
    hand_limit: int
    give_to: int | None
    pending: tuple[str, ...]
    """The steps now owed, in order."""
    used_permanent: tuple[int, ...]
    used_discard: tuple[int, ...]
    history: list[Record]
    _legal: tuple[str, ...] | None

    def cards_for_hegemony(self, seat: int, domain: int) -> int:
        return self.table.hegemony + self.democracies[seat][domain]
