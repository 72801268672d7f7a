from collections.abc import Iterable
from typing import NamedTuple

from django import template

from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.bots.models import Version

from ..intervals import Axis, Bar, Tick
from ..models import Rating

register = template.Library()


class Line(NamedTuple):
    rating: Rating
    version: Version
    bar: Bar
    is_mine: bool

    @property
    def margin(self) -> float:
        return (self.rating.high - self.rating.low) / 2


class Drawing(NamedTuple):
    lines: list[Line]
    ticks: list[Tick]


@register.simple_tag
def drawn(standings: Iterable[Rating], visitor: Visitor) -> Drawing:
    ratings = list(standings)
    axis = Axis.spanning(ratings)
    own = set(access.own_bots(visitor).values_list("pk", flat=True))
    lines = [
        Line(rating, rating.entry.version, axis.bar(rating), rating.entry.version.bot_id in own)
        for rating in ratings
    ]
    return Drawing(lines, axis.ticks)
