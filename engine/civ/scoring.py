"""Majorities and the final ranking."""

import enum
from collections.abc import Collection, Sequence

from hegemon_kit.rules import Result, rank

from .cards import DOMAINS

Areas = Sequence[Sequence[int]]


class CivEnding(enum.StrEnum):
    HEGEMONY = "hegemony"
    DECK = "deck"
    ROUND_LIMIT = "round_limit"
    FORFEIT = "forfeit"


def majorities(areas: Areas) -> list[list[int]]:
    """For each seat, the domains where it has a card and nobody has more."""
    most = [max(column) for column in zip(*areas, strict=True)]
    return [[domain for domain in DOMAINS if 0 < area[domain] == most[domain]] for area in areas]


def final_result(
    ending: CivEnding, areas: Areas, forfeited: Collection[int], hegemon: int | None
) -> Result:
    held = [len(domains) for domains in majorities(areas)]
    # The tie-break runs from politics down to military: standard order, backwards.
    strengths = [(seat == hegemon, held[seat], *area[::-1]) for seat, area in enumerate(areas)]
    return Result(ending, rank(strengths, forfeited), {"majorities": held})
