"""Brings a ladder to the sides and the ranking that its game declares today.

An open ladder follows its game at once. A contest's follows only when its organiser says so.
"""

from datetime import datetime
from typing import Any

from django.db import transaction

from arena.ratings.totals import LadderTotals
from hegemon.ladders.models import ENTRY_TOTALS, Ladder, PairTotal, Rating, RatingPoint
from hegemon.matches.models import Seat

from . import exports, publishing
from .totals import count_new_matches, widen_range


def is_outdated(ladder: Ladder) -> bool:
    return not ladder.is_concluded and ladder.shape != ladder.declared_shape()


def keeps_its_games(ladder: Ladder) -> bool:
    """Whether they can be counted by the new ranking. If not, its ratings must start again."""
    old, new = ladder.shape, ladder.declared_shape()
    if (old.sides, old.lower_is_better) != (new.sides, new.lower_is_better):
        return False
    rated = Seat.objects.filter(game__ladder=ladder, game__match__is_rated=True)
    forfeited = rated.exclude(forfeit="").values("game")
    unscored = rated.filter(points=None).exclude(game__in=forfeited)
    return new.ranked_by == "wins" or not unscored.exists()


def preview(ladder: Ladder) -> list[Rating]:
    """The table after `change`, best first and unsaved. It is empty if ratings start again.

    Each line's `ladder` is an unsaved copy, with the new shape.
    """
    if not keeps_its_games(ladder):
        return []
    changed = Ladder.objects.get(pk=ladder.pk)
    changed.shape = changed.declared_shape()
    entries = list(changed.entries.select_related("version__bot__owner").defer("tallies"))
    ratings = publishing.rate(changed, entries, recounted_rows(changed))
    return sorted((line for line in ratings if line.rank), key=lambda line: line.rank or 0)


@transaction.atomic
def change(ladder: Ladder) -> None:
    """Publishes the new table. Series that have begun keep their own shape.

    A frozen table is the caller's: give it `recounted_rows` up to the freeze, or empty it if the
    ladder did not keep its games.
    """
    [locked] = ladder.row().lock()
    rated, keeps_games = locked.matches.all().rated(), keeps_its_games(locked)
    rated.cancel()
    while rated.uncounted().exists():
        count_new_matches(locked)
    locked.refresh_from_db()
    locked.shape, locked.score_range = locked.declared_shape(), []
    locked.save(update_fields=["stored_shape", "score_range"])
    if keeps_games:
        rated.update(stored_shape=locked.stored_shape)
        _recount(locked)
    else:
        rated.update(is_rated=False, revision=None)
        locked.pair_totals.all().delete()
        locked.case_scores.all().delete()
        zeros = dict.fromkeys(ENTRY_TOTALS, 0)
        locked.entries.update(
            **zeros, seconds=0, tallies={}, usage=None, first_case=locked.cases_opened
        )
    RatingPoint.objects.filter(entry__ladder=locked).delete()  # they are on another scale
    locked.ratings.filter(frozen=False).delete()
    locked.revise()
    publishing.refit(ladder)


def recounted_rows(ladder: Ladder, until: datetime | None = None) -> list[Any]:
    """As `publishing.rows_of`, but from its stored games."""
    results = exports.rated_matches(ladder, ladder.revision)
    counted = (each for each in results if not (until and each.finished and each.finished > until))
    return list(LadderTotals(counted, shape=ladder.shape).rows_to_fit())


def _recount(ladder: Ladder) -> None:
    """Wins and cases are kept under every ranking, so only margins can be missing."""
    if ladder.by_wins:
        return
    widen_range(ladder, exports.rated_matches(ladder, ladder.revision))
    if ladder.has_rivals:
        PairTotal.objects.bulk_create(
            [
                PairTotal(ladder=ladder, first=first, second=second, margins=sums)
                for first, second, sums in recounted_rows(ladder)
            ],
            update_conflicts=True,
            unique_fields=["ladder", "first", "second"],
            update_fields=["margins"],
        )
