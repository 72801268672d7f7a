"""An entry's score against each other bot, from the totals that the ratings are fitted to."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from hegemon.bots.models import Bot, Version
from hegemon.ladders.models import Entry
from hegemon.queries.head_to_head import COLUMNS, Record


class Opponent(NamedTuple):
    bot: Bot
    score: float
    games: int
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
        totals = ladder.pair_totals.filter(**{own: version}).annotate(bot=its_bot)
        for pair in totals.values_list("bot", *COLUMNS, named=True):
            by_bot[pair.bot].append(pair)

    chosen = sorted(by_bot, key=lambda bot: -sum(pair.stake for pair in by_bot[bot]))[:most]
    bots = Bot.objects.select_related("owner").filter(pk__in=chosen)
    listed = [Opponent(bot, *Record.of(ladder, version, by_bot[bot.pk])) for bot in bots]
    return Opponents(sorted(listed, key=lambda each: (each.edge, -each.games)), len(by_bot))
