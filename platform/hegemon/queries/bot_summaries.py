"""Bots at a glance, for the pages that list several."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import OuterRef, QuerySet, Subquery

from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.bots.models import Bot, Version
from hegemon.ladders.models import Entry, Rating

from .bot_activity import Activity, activities_of


@dataclass
class Summary:
    bot: Bot
    activity: Activity
    version: Version
    """To its owner the latest upload; to others the one that plays, if any does."""
    ratings: list[Rating] = field(default_factory=list)


def summaries(visitor: Visitor, bots: QuerySet[Bot]) -> list[Summary]:
    """Those that play come first."""
    newest = Version.objects.filter(bot=OuterRef("pk")).order_by("-number").values("pk")[:1]
    listed = list(bots.annotate(latest=Subquery(newest)).order_by("withdrawn", "-pk"))
    versions = Version.objects.in_bulk([bot.latest for bot in listed])
    own = set(access.own_bots(visitor).values_list("pk", flat=True))
    found = {
        bot.pk: Summary(
            bot,
            activity,
            (bot.pk not in own and bot.current) or versions[bot.latest],
        )
        for bot, activity in zip(listed, activities_of(visitor, listed), strict=True)
    }
    for rating in ratings_of(visitor, listed):
        found[rating.entry.version.bot_id].ratings.append(rating)
    return list(found.values())


def ratings_of(visitor: Visitor, bots: Sequence[Bot], *, final_too: bool = False) -> list[Rating]:
    """Their lines in the published tables, and maybe in those of earlier rules."""
    active = Entry.objects.filter(version__bot__in=bots, active=True)
    entered = (active if final_too else active.filter(ladder__retired=False)).values("ladder")
    return [
        rating
        for ladder in access.ladders(visitor).filter(pk__in=entered)
        for rating in access.standings(visitor, ladder).filter(entry__version__bot__in=bots)
    ]


def resting_entries(visitor: Visitor, bot: Bot) -> list[Entry]:
    """Each has its reason, which quotes a failure report."""
    if not access.may_inspect(visitor, bot):
        return []
    active = Entry.objects.filter(version__bot=bot, active=True).select_related("ladder")
    return list(active.exclude(rest_reason="").order_by("ladder__players"))
