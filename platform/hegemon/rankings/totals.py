"""Adds finished matches to a ladder's running totals, each exactly once."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from django.db import transaction
from django.db.models import Count

from arena.ratings.totals import PAIR_COLUMNS, VERSION_COLUMNS, LadderTotals
from hegemon.ladders.models import Ladder, PairTotal
from hegemon.matches import resting
from hegemon.matches.models import Game, Match, Seat
from hegemon.matches.results import results_of

from . import tallies

_MAX_AT_ONCE = 400
_SUMS = (*PAIR_COLUMNS, "extra_meetings")


@transaction.atomic
def count_new_matches(ladder: Ladder) -> None:
    [ladder] = ladder.row().lock()
    matches = list(ladder.matches.all().uncounted().order_by("id")[:_MAX_AT_ONCE])
    if not matches:
        return
    totals = LadderTotals(results_of(matches), _earlier_copies(ladder, matches))
    _add_to_pairs(ladder, totals.pair_rows(), _extra_meetings(matches))
    _add_to_entries(ladder, totals, matches)
    ladder.revise()
    counted = Match.objects.filter(pk__in=[match.pk for match in matches])
    counted.update(uncounted=False, revision=ladder.revision + 1)


def _earlier_copies(ladder: Ladder, matches: Sequence[Match]) -> dict[str, int]:
    """How often each of these matches' games is in the totals already, by its fingerprint."""
    games = ladder.games.filter(fingerprint__gt="")
    new = Game.objects.filter(match__in=matches).values("fingerprint")
    counted = games.filter(fingerprint__in=new, match__revision__isnull=False)
    return dict(counted.values_list("fingerprint").annotate(Count("id")))


def _extra_meetings(matches: Sequence[Match]) -> Counter[tuple[int, int]]:
    extra = Counter[tuple[int, int]]()
    for match in matches:
        seats = Counter(match.slots)
        for first, second in combinations(sorted(seats), 2):
            extra[first, second] += (seats[first] * seats[second] - 1) * match.layout.games
    return extra


def _add_to_pairs(
    ladder: Ladder, rows: Sequence[Sequence[int]], extra: Counter[tuple[int, int]]
) -> None:
    stored = ladder.pair_totals.filter(
        first__in={row[0] for row in rows}, second__in={row[1] for row in rows}
    )
    before = {row[:2]: row[2:] for row in stored.values_list("first", "second", *_SUMS)}
    updated = []
    for first, second, *added in rows:
        added.append(extra[first, second])
        earlier = before.get((first, second), [0] * len(added))
        sums = {name: a + b for name, a, b in zip(_SUMS, earlier, added, strict=True)}
        updated.append(PairTotal(ladder=ladder, first=first, second=second, **sums))
    PairTotal.objects.bulk_create(
        updated,
        update_conflicts=True,
        unique_fields=["ladder", "first", "second"],
        update_fields=_SUMS,
    )


def _add_to_entries(ladder: Ladder, totals: LadderTotals, matches: Sequence[Match]) -> None:
    rows = {row.version: row for row in totals.version_rows()}
    seats: dict[int, list[Seat]] = {version: [] for version in rows}
    tables: dict[int, list[Seat]] = {}
    played = Seat.objects.filter(game__match__in=matches)
    for seat in played.select_related("game").order_by("game_id"):
        tables.setdefault(seat.game_id, []).append(seat)
        if not seat.repeat:
            seats[seat.version_id].append(seat)

    for entry in ladder.entries.filter(version__in=rows).select_related("version__bot"):
        own_seats = seats[entry.version_id]
        for column in VERSION_COLUMNS:
            setattr(entry, column, getattr(entry, column) + getattr(rows[entry.version_id], column))
        entry.seconds += sum(seat.ms for seat in own_seats) / 1000
        counts: Counter[str] = Counter(entry.tallies)
        for seat in own_seats:
            counts.update(tallies.of_seat(seat, tables[seat.game_id]))
        entry.tallies = dict(counts)
        resting.note_games(entry, own_seats)
        entry.save()
