"""Refits a ladder from its running totals, and publishes the table."""

import time
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from arena.ratings.fitting import fit_for
from arena.ratings.totals import VERSION_COLUMNS, CaseRow, PairRow
from hegemon.ladders.models import Entry, Ladder, Rating, RatingPoint

from . import struck_games

# After a fit the ladder waits this many times as long as it took, so that fits stay a small cost.
_REST_AFTER_FIT = 8
_GROWTH_BETWEEN_POINTS = 1.1
_FIGURES = ("rank", "value", "low", "high", "games")
_PUBLISHED = (
    *_FIGURES,
    "deviation",
    "score",
    "mean",
    "forfeit_rate",
    "level_with_above",
    "earlier_rank",
    "charted_games",
)


def refit(ladder: Ladder) -> None:
    """No lock is held while fitting. A change meanwhile leaves the ladder due for another fit."""
    started = time.monotonic()
    ladder.refresh_from_db()
    entries = list(ladder.entries.select_related("version__bot").defer("tallies"))
    ratings = rate(ladder, entries, rows_of(ladder))
    with transaction.atomic():
        [latest] = ladder.row().lock()
        if latest.rated_revision >= ladder.revision:
            return
        _carry_over(latest, ratings)
        Rating.objects.bulk_create(
            ratings,
            update_conflicts=True,
            unique_fields=["entry", "frozen"],
            update_fields=_PUBLISHED,
        )
        now, took = timezone.now(), timedelta(seconds=time.monotonic() - started)
        ladder.row().update(
            rated_revision=ladder.revision, rated_at=now, rate_after=now + _REST_AFTER_FIT * took
        )


def rows_of(ladder: Ladder) -> list[tuple[Any, ...]]:
    """The totals that its kind of fit takes. They can be kept as JSON."""
    if not ladder.has_rivals:
        return list(ladder.case_scores.values_list(*CaseRow._fields))
    if not ladder.by_wins:
        return list(ladder.pair_totals.values_list("first", "second", "margins"))
    # Straight from the cursor: there can be half a million, and they need no conversion.
    with connection.cursor() as cursor:
        rows = ladder.pair_totals.values_list(*PairRow._fields)
        cursor.execute(*rows.query.sql_with_params())
        return list(cursor.fetchall())


def rate(ladder: Ladder, entries: list[Entry], rows: Sequence[Sequence[Any]]) -> list[Rating]:
    """Unsaved ratings, in which games against a disqualified team count for nothing."""
    disqualified = ladder.entries.filter(version__bot__owner__registration__disqualified__gt="")
    if struck := set(disqualified.values_list("version", flat=True)):
        versions = 2 if ladder.has_rivals else 1
        rows = [row for row in rows if struck.isdisjoint(row[:versions])]
        if ladder.has_rivals:
            struck_games.subtract(ladder, entries, struck)
    fit = fit_for(
        ladder.shape,
        [entry.as_entrant() for entry in entries],
        [(each.version_id, *(getattr(each, name) for name in VERSION_COLUMNS)) for each in entries],
        rows,
    )
    table = {line.entrant.id: line for line in fit.standings()}
    ratings = []
    for entry in entries:
        figures, line = fit.ratings[entry.version_id], table.get(entry.version_id)
        if ladder.by_wins and entry.scored > 0:
            figures = figures._replace(mean=entry.points / entry.scored)
        ratings.append(
            Rating(
                ladder=ladder,
                entry=entry,
                rank=line.rank if line else None,
                level_with_above=bool(line and line.level_with_above),
                **{name: getattr(figures, name) for name in _PUBLISHED if hasattr(figures, name)},
            )
        )
    return ratings


def _carry_over(ladder: Ladder, ratings: list[Rating]) -> None:
    """Work out movement and history, which depend on the table that these ratings replace."""
    same_day = ladder.rated_at is not None and ladder.rated_at.date() == timezone.now().date()
    charted, earlier_ranks = {}, {}
    for entry, bot, rank, earlier, games in ladder.ratings.filter(frozen=False).values_list(
        "entry", "entry__version__bot", "rank", "earlier_rank", "charted_games"
    ):
        charted[entry] = games
        if rank is not None:
            earlier_ranks[bot] = earlier if same_day else rank

    points = []
    for rating in ratings:
        rating.earlier_rank = earlier_ranks.get(rating.entry.version.bot_id)
        rating.charted_games = charted.get(rating.entry.pk, 0)
        if rating.games > rating.charted_games * (_GROWTH_BETWEEN_POINTS if same_day else 1):
            rating.charted_games = rating.games
            figures = {name: getattr(rating, name) for name in _FIGURES}
            figures["low"], figures["high"] = rating.among_rivals
            points.append(RatingPoint(entry=rating.entry, **figures))
    RatingPoint.objects.bulk_create(points)
