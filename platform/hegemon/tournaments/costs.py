"""What the models of a tournament's bots are likely to cost."""

import math
from typing import NamedTuple

from django.conf import settings

from arena.models import catalog
from arena.models.accounts import Usage, in_dollars
from arena.text import counted
from hegemon.bots.models import Version

from .models import Tournament


class Cost(NamedTuple):
    dollars: float
    tokens: int
    seconds: float
    """That it takes to make the calls."""
    unknown: int
    """The entries with a model that have never played."""

    @property
    def is_certain(self) -> bool:
        return not self.unknown and self.dollars <= settings.SITE_DOLLARS

    def __str__(self) -> str:
        text = f"Going by their games so far, the models will use about {self.tokens:,} tokens."
        if self.unknown:
            text += f" That leaves out {counted(self.unknown, 'bot')} with no game yet."
        if self.dollars > (cap := settings.SITE_DOLLARS):
            days = f"take {math.ceil(self.dollars / cap):,} days or more" if cap else "never end"
            text += f" The site may spend {in_dollars(cap)} a day, so it will {days}."
        return text


def cost_of(tournament: Tournament) -> Cost | None:
    """Of all its games. None if no entry has a model."""
    if not settings.MODELS:
        return None
    plan = tournament.plan
    asking = Version.objects.filter(pk__in=[entry.id for entry in plan.entries]).exclude(model="")
    stored = dict(asking.values_list("pk", "usage_in_check"))
    if not stored:
        return None
    played = tournament.ladder.entries.filter(version__in=stored, usage__isnull=False)
    stored |= dict(played.values_list("version", "usage"))
    known = [Usage(*usage) for usage in stored.values() if usage]
    games = tournament.expected * plan.layout.games
    each = games * plan.layout.slots / max(len(plan.entries), plan.layout.slots)
    return Cost(
        each * sum(usage.dollars_a_game for usage in known),
        round(each * sum(usage.tokens_a_game for usage in known)),
        each * sum(usage.seconds / usage.games for usage in known) / catalog.number(catalog.CALLS),
        len(stored) - len(known),
    )
