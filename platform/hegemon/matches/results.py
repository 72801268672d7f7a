"""Stored matches as the plain values that `arena` works with."""

from collections import defaultdict
from collections.abc import Sequence

from arena.ratings import records
from arena.referee import rotate

from .models import Match, Seat


def results_of(matches: Sequence[Match]) -> list[records.Match]:
    """For finished matches, with one query."""
    seats = Seat.objects.filter(game__match__in=[match.pk for match in matches])
    games: defaultdict[tuple[int, int], list[tuple[int, bool]]] = defaultdict(list)
    fingerprints: dict[tuple[int, int], str] = {}
    for match_id, rotation, fingerprint, rank, forfeit in seats.order_by("number").values_list(
        "game__match", "game__rotation", "game__fingerprint", "rank", "forfeit"
    ):
        games[match_id, rotation].append((rank, bool(forfeit)))
        fingerprints[match_id, rotation] = fingerprint

    def by_slot(match: Match, rotation: int) -> records.Game:
        return records.Game(*zip(*rotate(games[match.pk, rotation], -rotation), strict=True))

    return [
        records.Match(
            versions=match.slots,
            games=[by_slot(match, rotation) for rotation in range(len(match.slots))],
            id=match.pk,
            finished=match.finished,
            fingerprints=[fingerprints[match.pk, rotation] for rotation in range(len(match.slots))],
        )
        for match in matches
    ]


def points_of_first_slot(matches: Sequence[Match]) -> dict[int, list[float]]:
    """By match, in those of its games that have scores."""
    points: dict[int, list[float]] = {match.pk: [] for match in matches}
    sizes = {match.pk: len(match.slots) for match in matches}
    seats = Seat.objects.filter(game__match__in=list(points)).order_by("game")
    for match_id, rotation, number, scored in seats.values_list(
        "game__match", "game__rotation", "number", "points"
    ):
        if scored is not None and (number + rotation) % sizes[match_id] == 0:
            points[match_id].append(scored)
    return points
