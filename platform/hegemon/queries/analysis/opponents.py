"""An entry's score against each other bot, from the totals that the ratings are fitted to."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from hegemon.bots.models import Bot, Version
from hegemon.ladders.models import Entry


class Opponent(NamedTuple):
    bot: Bot
    games: int
    score: float


class Opponents(NamedTuple):
    listed: Sequence[Opponent]
    """The hardest first."""
    total: int


def opponents_of(entry: Entry, most: int | None) -> Opponents:
    """Those that it met most. An opponent's versions count together."""
    games, stakes, taken = Counter[int](), Counter[int](), Counter[int]()
    for own, other in (("first", "second"), ("second", "first")):
        its_bot = Subquery(Version.objects.filter(pk=OuterRef(other)).values("bot"))
        totals = entry.ladder.pair_totals.filter(**{own: entry.version_id})
        for bot, stake, won, extra in totals.values_list(its_bot, "stake", "won", "extra_meetings"):
            games[bot] += entry.ladder.games_in(stake, extra)
            stakes[bot] += stake
            taken[bot] += won if own == "first" else stake - won

    chosen = dict(games.most_common(most))
    bots = Bot.objects.select_related("owner").filter(pk__in=chosen)
    listed = [Opponent(bot, games[bot.pk], taken[bot.pk] / stakes[bot.pk]) for bot in bots]
    return Opponents(sorted(listed, key=lambda each: (each.score, -each.games)), len(stakes))
