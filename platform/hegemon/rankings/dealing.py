"""Gives rated matches between rivals their deals. See `arena.ratings.shared_deals`."""

import random
from collections.abc import Sequence
from contextlib import suppress

from arena.ratings.shared_deals import OpenDeals
from arena.seating import Dealing
from hegemon.bots.models import Version
from hegemon.jobs.models import Priority
from hegemon.ladders.models import Entry, Ladder, SharedDeals
from hegemon.lib.storage import UnreadableFile
from hegemon.matches.models import Match
from hegemon_kit.rules import GameError


class Dealer:
    """Hold the ladder's lock from reading the ladder until `save`."""

    def __init__(self, ladder: Ladder) -> None:
        self._ladder = ladder
        self._stored = SharedDeals.objects.filter(ladder=ladder)
        self._deals = None
        with suppress(UnreadableFile, GameError):  # the worker that gets a match reports these
            may_share = not (ladder.by_wins or ladder.is_remote)
            if may_share and Dealing.of(ladder.game_version.rules) is Dealing.FRESH:
                stored = self._stored.values_list("tables", flat=True).first() or {}
                tables = {int(case): who for case, who in stored.items()}
                self._deals = OpenDeals(ladder.cases_opened, tables)
                ladder.open_cases(ladder.cases_opened)  # the first time, this makes its secret

    def match(self, entries: Sequence[Entry], priority: Priority) -> Match:
        ladder, versions = self._ladder, [entry.version for entry in entries]
        if not self._deals:
            return Match.between(ladder, versions, priority=priority)
        who = {mark for version in versions for mark in _marks(version)}
        case = self._deals.take(who, max(entry.first_case for entry in entries))
        random.shuffle(versions)
        return Match.between(ladder, versions, ladder.deal_of(case), case=case, priority=priority)

    def save(self) -> None:
        if self._deals:
            self._ladder.open_cases(self._deals.opened)
            self._stored.update_or_create({"tables": self._deals.tables}, ladder=self._ladder)


def _marks(version: Version) -> list[str]:
    """Versions with a mark in common never get the same deal. A copy counts as the same bot."""
    bot = version.bot
    return [f"b{bot.pk}", f"s{version.digest[:8]}", *[f"o{bot.owner_id}"] * (not bot.is_house)]
