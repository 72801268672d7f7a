from collections.abc import Iterable, Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from django import template
from django.urls import reverse

from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.bots.models import Version
from hegemon.challenges.models import Challenge
from hegemon.ladders.models import Ladder, Rating
from hegemon.web.ladders.interval_chart import Axis, Bar, Tick

register = template.Library()


class StandingsLine(NamedTuple):
    rating: Rating
    version: Version
    bar: Bar
    is_mine: bool
    is_tied: bool
    """With the line drawn above it."""

    @property
    def margin(self) -> float:
        return self.rating.among_rivals[1] - self.rating.value


class StandingsTable(NamedTuple):
    ladder: Ladder | None
    lines: list[StandingsLine]
    ticks: list[Tick]

    @property
    def has_models(self) -> bool:
        return any(line.rating.usage for line in self.lines)


@register.simple_tag
def drawn(standings: Iterable[Rating], visitor: Visitor) -> StandingsTable:
    ratings = list(standings)
    axis = Axis.spanning(ratings)
    own = set(access.own_bots(visitor).values_list("pk", flat=True))
    lines: list[StandingsLine] = []
    for rating in ratings:
        version = rating.entry.version
        # A search leaves gaps, and the mark must not join lines that were not neighbours.
        is_after_gap = bool(lines) and (lines[-1].rating.rank or 0) + 1 != rating.rank
        is_tied = rating.level_with_above and not (rating.provisional or is_after_gap)
        lines.append(
            StandingsLine(rating, version, axis.bar(rating), version.bot_id in own, is_tied)
        )
    return StandingsTable(ratings[0].ladder if ratings else None, lines, axis.ticks)


@register.filter
def as_rating(value: float, ladder: Ladder) -> str:
    return ladder.scale.rating(value)


@register.filter
def as_lead(value: float, source: Ladder | Challenge) -> str:
    return source.scale.rating(value, "+")


@register.filter
def as_points(value: object, source: Ladder | Challenge) -> str:
    return source.scale.points(value) if isinstance(value, int | float) else "\N{EN DASH}"


@register.simple_tag
def counted_games_url(
    ladder: Ladder, version: Version, narrowing: Mapping[str, object] | None = None, **more: object
) -> str:
    """Lists the games that an entry's running totals count: one version's, rated, on one ladder."""
    query = {"ladder": ladder.slug, "version": version.number, "rated": "yes", **(narrowing or {})}
    return f"{reverse('bot-games', args=[version.bot_id])}?{urlencode(query | more)}"
