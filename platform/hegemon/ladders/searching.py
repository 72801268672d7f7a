"""Finding lines in a published table."""

from django.db.models import Q, QuerySet

from hegemon import access
from hegemon.accounts.models import Visitor
from sandbox import RUNTIMES

from .models import Rating

_BOT = "entry__version__bot"
_MOST_WORDS = 8
_LONGEST_WORD = 150


def matching(standings: QuerySet[Rating], query: str) -> QuerySet[Rating]:
    """Each word must be a part of the bot's or its owner's name, or be its language."""
    for whole_word in query.split()[:_MOST_WORDS]:
        word = whole_word[:_LONGEST_WORD]
        runtimes = [name for name, each in RUNTIMES.items() if each.title.lower() == word.lower()]
        standings = standings.filter(
            Q(**{f"{_BOT}__name__icontains": word})
            | Q(**{f"{_BOT}__owner__name__icontains": word})
            | Q(entry__version__runtime__in=runtimes)
        )
    return standings


def owned_by(standings: QuerySet[Rating], visitor: Visitor) -> QuerySet[Rating]:
    return standings.filter(**{f"{_BOT}__in": access.own_bots(visitor).values("pk")})
