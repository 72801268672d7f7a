"""Whether a bot plays, with which version and where. Every page and message reads this.

`Bot.current` is only the owner's choice. What plays is what the ladders have entered.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.utils.text import get_text_list

from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.bots.models import Bot, Version
from hegemon.ladders.models import Entry


class BotState(StrEnum):
    PLAYING = "playing"
    RESTING = "resting"
    WITHDRAWN = "withdrawn"
    NO_LADDER = "on no ladder"
    NO_VERSION = "no version passed"
    FINISHED = "finished"


@dataclass(frozen=True)
class Activity:
    bot: Bot
    state: BotState
    entries: list[Entry]
    """Those that get games."""

    def plays(self, version: Version) -> bool:
        return any(entry.version_id == version.pk for entry in self.entries)

    def __str__(self) -> str:
        version = self.bot.current
        match self.state:
            case BotState.PLAYING:
                ladders = get_text_list([entry.ladder.name for entry in self.entries], "and")
                return (
                    f"{version} plays on {ladders}{', while it is connected' * self.bot.is_remote}."
                )
            case BotState.RESTING:
                return f"{version} is resting, so it gets no games."
            case BotState.WITHDRAWN:
                return f"{self.bot} is withdrawn, so no version plays."
            case BotState.NO_LADDER:
                return f"{version} is on no ladder, so it gets no games."
            case BotState.NO_VERSION:
                return f"No version of {self.bot} has passed its check."
            case BotState.FINISHED:
                return f"{self.bot.contest} is concluded, so {self.bot} gets no more games."


def activity_of(visitor: Visitor, bot: Bot) -> Activity:
    return activities_of(visitor, [bot])[0]


def activities_of(visitor: Visitor, bots: Sequence[Bot]) -> list[Activity]:
    # House bots also practise in private contests, which must not be named.
    visible = access.ladders(visitor).filter(retired=False).values("pk")
    active = Entry.objects.filter(version__bot__in=bots, active=True, ladder__in=visible)
    by_version: dict[int | None, list[Entry]] = defaultdict(list)
    for entry in active.defer("tallies").select_related("ladder__practice_for").order_by("ladder"):
        by_version[entry.version_id].append(entry)
    return [_activity(visitor, bot, by_version[bot.current_id]) for bot in bots]


def _activity(visitor: Visitor, bot: Bot, entered: list[Entry]) -> Activity:
    awake = [entry for entry in entered if not _is_seen_resting(visitor, bot, entry)]
    if bot.withdrawn:
        return Activity(bot, BotState.WITHDRAWN, [])
    if bot.current_id is None:
        return Activity(bot, BotState.NO_VERSION, [])
    if bot.contest and bot.contest.concluded:
        return Activity(bot, BotState.FINISHED, [])
    if not awake:
        return Activity(bot, BotState.RESTING if entered else BotState.NO_LADDER, [])
    return Activity(bot, BotState.PLAYING, awake)


def _is_seen_resting(visitor: Visitor, bot: Bot, entry: Entry) -> bool:
    """During a freeze, a rest would tell rivals how the bot's games have gone."""
    return bool(entry.rest_reason) and (
        not access.is_frozen(visitor, entry.ladder) or access.may_inspect(visitor, bot)
    )
