"""An entry's score against each other bot, from the totals that the ratings are fitted to."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from arena.ratings.totals import STAKE_OF_A_GAME
from hegemon.ladders.models import Entry

from ..models import Bot, Version


class Opponent(NamedTuple):
    bot: Bot
    meetings: int
    """One for each seat that the opponent had in each game."""
    score: float


class Opponents(NamedTuple):
    listed: Sequence[Opponent]
    """The hardest first."""
    total: int


def opponents_of(entry: Entry, most: int | None) -> Opponents:
    """Those that it met most. An opponent's versions count together."""
    stakes, taken = Counter[int](), Counter[int]()
    for own, other in (("first", "second"), ("second", "first")):
        its_bot = Subquery(Version.objects.filter(pk=OuterRef(other)).values("bot"))
        totals = entry.ladder.pair_totals.filter(**{own: entry.version_id})
        for bot, stake, won in totals.values_list(its_bot, "stake", "won"):
            stakes[bot] += stake
            taken[bot] += won if own == "first" else stake - won

    chosen = dict(stakes.most_common(most))
    bots = Bot.objects.select_related("owner").filter(pk__in=chosen)
    # At a larger table each comparison weighs less: see arena.ratings.totals.
    stake_of_a_meeting = STAKE_OF_A_GAME * 3 // (entry.ladder.players + 1)
    listed = [
        Opponent(bot, stakes[bot.pk] // stake_of_a_meeting, taken[bot.pk] / stakes[bot.pk])
        for bot in bots
    ]
    return Opponents(sorted(listed, key=lambda each: (each.score, -each.meetings)), len(stakes))
