"""An entry's score against each other bot, from the totals that the ratings are fitted to."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from hegemon.bots.models import Bot, Version
from hegemon.ladders.models import Entry
from hegemon.queries.head_to_head import Record


class Opponent(NamedTuple):
    bot: Bot
    games: int
    score: float
    lead: float | None
    edge: float
    """As in `Record`."""


class Opponents(NamedTuple):
    listed: Sequence[Opponent]
    """The hardest first."""
    total: int


def opponents_of(entry: Entry, most: int | None) -> Opponents:
    """Those that it met most. An opponent's versions count together."""
    ladder, version, by_bot = entry.ladder, entry.version_id, defaultdict(list)
    for own, other in (("first", "second"), ("second", "first")):
        its_bot = Subquery(Version.objects.filter(pk=OuterRef(other)).values("bot"))
        for pair in ladder.pair_totals.filter(**{own: version}).annotate(bot=its_bot):
            by_bot[pair.bot].append(pair)

    records = {bot: Record.of(ladder, version, pairs) for bot, pairs in by_bot.items()}
    chosen = sorted(records, key=lambda bot: -records[bot].games)[:most]
    bots = Bot.objects.select_related("owner").filter(pk__in=chosen)
    listed = [Opponent(bot, *records[bot.pk]) for bot in bots]
    return Opponents(sorted(listed, key=lambda each: (each.edge, -each.games)), len(records))
