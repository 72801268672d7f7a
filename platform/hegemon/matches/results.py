"""Stored matches as the plain values that `arena` works with."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import msgspec

from arena.results import GameResult, MatchResult
from arena.seating import Layout
from hegemon_kit.sides import Shape

from .models import Match, Seat


def games_by(key: str, **conditions: Any) -> dict[int, list[GameResult]]:
    """The games of the matches that meet these conditions, by this field of the match.

    It is one query, so that it sees all of a match or none.
    """
    seats = Seat.objects.filter(**{f"game__match__{name}": v for name, v in conditions.items()})
    game = f"game__match__{key}", "game__rotation", "game__fingerprint"
    rows = seats.values_list(
        *game, "number", "rank", "forfeit", "points", "game__match__stored_shape"
    )
    games = defaultdict(list)
    for (match, rotation, fingerprint), own_rows in groupby(sorted(rows), itemgetter(0, 1, 2)):
        table = list(own_rows)
        layout = table[0][-1] and Layout.of(msgspec.convert(table[0][-1], Shape))
        outcomes = [row[4:-1] for row in table]
        games[match].append(GameResult.from_seats(rotation, outcomes, fingerprint, layout))
    return games


def results_of(matches: Sequence[Match]) -> list[MatchResult]:
    """For finished matches."""
    games = games_by("id", id__in=[match.pk for match in matches])
    return [
        MatchResult(each.slots, games[each.pk], each.pk, each.finished, each.case)
        for each in matches
    ]
