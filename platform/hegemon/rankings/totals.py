"""Adds finished matches to a ladder's running totals, each exactly once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, groupby

from django.db import transaction
from django.db.models import Count

from arena.models.accounts import Usage
from arena.ratings.totals import PAIR_COLUMNS, VERSION_COLUMNS, LadderTotals, PairRow
from arena.results import MatchResult
from hegemon.ladders.models import CaseScore, Ladder, PairTotal
from hegemon.matches import resting
from hegemon.matches.models import Game, Match, Seat, Side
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
    results = results_of(matches)
    copies, other_tables = _earlier_copies(ladder, matches), _other_tables(ladder, matches)
    totals = LadderTotals(results, copies, ladder.shape, other_tables)
    if ladder.has_rivals:
        _add_to_pairs(ladder, totals, _extra_meetings(matches))
    else:
        _add_cases(ladder, totals, matches)
    if not ladder.by_wins:
        widen_range(ladder, results)
    _add_to_entries(ladder, totals, matches)
    ladder.revise()
    counted = Match.objects.filter(pk__in=[match.pk for match in matches])
    counted.update(uncounted=False, revision=ladder.revision + 1)


def widen_range(ladder: Ladder, results: Iterable[MatchResult]) -> None:
    scoring = ladder.scoring
    for result in results:
        for game in result.games:
            scoring.see(game)
    if scoring.lowest <= scoring.highest:
        ladder.row().update(score_range=[scoring.lowest, scoring.highest])


def _earlier_copies(ladder: Ladder, matches: Sequence[Match]) -> dict[str, int]:
    """How often each of these matches' games is in the totals already, by its fingerprint."""
    games = ladder.games.filter(fingerprint__gt="")
    new = Game.objects.filter(match__in=matches).values("fingerprint")
    counted = games.filter(fingerprint__in=new, match__revision__isnull=False)
    return dict(counted.values_list("fingerprint").annotate(Count("id")))


def _other_tables(ladder: Ladder, matches: Sequence[Match]) -> list[MatchResult]:
    cases = {match.case for match in matches if match.case is not None and ladder.has_rivals}
    dealt = ladder.matches.filter(case__in=cases)
    return results_of([match for match in dealt if match.revision is not None])


def _extra_meetings(matches: Sequence[Match]) -> Counter[tuple[int, int]]:
    extra = Counter[tuple[int, int]]()
    for match in matches:
        seats = Counter(match.slots)
        for first, second in combinations(sorted(seats), 2):
            extra[first, second] += (seats[first] * seats[second] - 1) * match.layout.games
    return extra


def _add_cases(ladder: Ladder, totals: LadderTotals, matches: Sequence[Match]) -> None:
    games = dict(Game.objects.filter(match__in=matches).values_list("match", "pk"))
    scores = [
        CaseScore(ladder=ladder, game=games[match.pk], **row._asdict())
        for match, row in zip(matches, totals.case_rows(), strict=True)
    ]
    CaseScore.objects.bulk_create(scores, ignore_conflicts=True)


def _add_to_pairs(ladder: Ladder, totals: LadderTotals, extra: Counter[tuple[int, int]]) -> None:
    rows, margins = totals.pair_rows(), {row[:2]: row for row in totals.margin_rows()}
    only_luck = margins.keys() - {row[:2] for row in rows}
    rows += [PairRow._make(pair + (0,) * len(PAIR_COLUMNS)) for pair in only_luck]
    stored = ladder.pair_totals.filter(
        first__in={row[0] for row in rows}, second__in={row[1] for row in rows}
    )
    before = {row[:2]: row[2:] for row in stored.values_list("first", "second", "margins", *_SUMS)}
    updated = []
    for first, second, *added in rows:
        added.append(extra[first, second])
        earlier_margins, *earlier = before.get((first, second), [None] + [0] * len(added))
        sums = {name: a + b for name, a, b in zip(_SUMS, earlier, added, strict=True)}
        if margin := margins.get((first, second)):
            sums["margins"] = (margin.plus(earlier_margins) if earlier_margins else margin).sums
        updated.append(PairTotal(ladder=ladder, first=first, second=second, **sums))
    PairTotal.objects.bulk_create(
        updated,
        update_conflicts=True,
        unique_fields=["ladder", "first", "second"],
        update_fields=[*_SUMS, "margins"],
    )


def _add_to_entries(ladder: Ladder, totals: LadderTotals, matches: Sequence[Match]) -> None:
    rows = {row.version: row for row in totals.version_rows()}
    sides: dict[int, list[tuple[Side, list[Side]]]] = {version: [] for version in rows}
    played = Seat.objects.filter(game__match__in=matches).select_related("game")
    shape = ladder.shape
    for _, seats in groupby(played.order_by("game_id", "number"), lambda seat: seat.game_id):
        table = Side.all_of(list(seats), shape)
        for side in table:
            if not side.seat.repeat:
                sides[side.seat.version_id].append((side, table))

    for entry in ladder.entries.filter(version__in=rows).select_related("version__bot"):
        for column in VERSION_COLUMNS:
            setattr(entry, column, getattr(entry, column) + getattr(rows[entry.version_id], column))
        counts: Counter[str] = Counter(entry.tallies)
        for side, table in sides[entry.version_id]:
            counts.update(tallies.of_side(side, table))
            entry.seconds += sum(seat.ms for seat in side.seats) / 1000
            if usage := [Usage(*seat.usage) for seat in side.seats if seat.usage]:
                entry.usage = Usage.total([Usage(*entry.usage or ()), Usage.of_side(usage)])
            if side.points is not None:
                entry.scored, entry.points = entry.scored + 1, entry.points + side.points
        entry.tallies = dict(counts)
        resting.note_games(entry, [side.seat for side, _ in sides[entry.version_id]])
        entry.save()
