"""A knockout's bracket: as it is stored, and as it is drawn."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from arena.tournaments.knockout import Bracket
from hegemon_kit.statistics import in_figures

from .models import Place, Tournament

_LAST_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")
_REMARKS = {
    "extra deals": "after extra deals",
    "seed": "level, so by seed",
    "walkover": "walkover",
}


class BracketLine(NamedTuple):
    place: Place | None
    seed: int | None
    points: str
    has_won: bool


class DrawnTie(NamedTuple):
    lines: list[BracketLine]
    is_decided: bool
    remark: str


def to_json(bracket: Bracket) -> list[list[dict[str, Any]]]:
    return [
        [tie._asdict() | {"points": list(map(float, tie.points))} for tie in ties]
        for ties in bracket
    ]


def drawn(tournament: Tournament, places: Mapping[int, Place]) -> list[tuple[str, list[DrawnTie]]]:
    """Each round under its title."""
    return [
        (_title(number, len(tournament.bracket)), [_tie(tie, places) for tie in ties])
        for number, ties in enumerate(tournament.bracket, 1)
    ]


def _title(number: int, rounds: int) -> str:
    to_come = rounds - number
    return _LAST_ROUNDS[to_come] if to_come < len(_LAST_ROUNDS) else f"Round {number}"


def _tie(tie: dict[str, Any], places: Mapping[int, Place]) -> DrawnTie:
    lines = [
        BracketLine(
            places.get(entry),
            seed,
            in_figures(points) if any(tie["points"]) else "",
            entry is not None and entry == tie["winner"],
        )
        for entry, seed, points in zip(tie["entries"], tie["seeds"], tie["points"], strict=True)
    ]
    return DrawnTie(lines, tie["decided_by"] is not None, _REMARKS.get(tie["decided_by"], ""))
