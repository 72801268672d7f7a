"""A tournament's table, for pages and for a contest's grade sheet."""

import math
from collections.abc import Callable, Iterator, Sequence

from django.db.models import QuerySet

from arena.spreadsheets import csv_line
from arena.tournaments.plan import Competitor

from .models import ROW_FIELDS, Place, Tournament


def table(tournament: Tournament) -> QuerySet[Place]:
    """Best first."""
    return tournament.places.select_related("version__bot__owner").order_by("position", "id")


def entrants(
    tournament: Tournament, seeding: Sequence[int]
) -> list[tuple[int | None, Competitor, Place]]:
    """By seed, and then by name: an order that tells nothing of the results."""
    seeds = {entry: seed for seed, entry in enumerate(seeding, 1)}
    by_id = {place.version_id: place for place in table(tournament).defer(*ROW_FIELDS)}
    entries = sorted(
        tournament.plan.entries,
        key=lambda entry: (seeds.get(entry.id, math.inf), entry.name.casefold()),
    )
    return [(seeds.get(entry.id), entry, by_id[entry.id]) for entry in entries]


def csv_lines(tournament: Tournament, owner: Callable[[str], str]) -> Iterator[str]:
    names = {entry.id: entry.name for entry in tournament.plan.entries}
    yield "\N{BYTE ORDER MARK}" + csv_line(  # Excel needs the mark to see UTF-8
        [
            *("rank", "name", "owner", "score", "low", "high", "close_to_ranks", "tie_break"),
            *("games", "forfeits", "disqualified", "mean"),
        ]
    )
    for place in table(tournament).defer(*ROW_FIELDS):
        figures = (place.score, place.low, place.high, place.mean)
        *scores, mean = (None if figure is None else round(figure, 4) for figure in figures)
        yield csv_line(
            [
                *(place.rank, names[place.version_id], owner(place.version.bot.owner_name)),
                *(*scores, place.close_in_words, place.tie_break),
                *(place.games, place.forfeits, place.disqualified, mean),
            ]
        )
