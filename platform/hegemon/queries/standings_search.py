"""Finding lines in a published table."""

import unicodedata

from django.db.models import Case, F, IntegerField, QuerySet, When

from arena.ratings.records import PROVISIONAL_GAMES
from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.bots.languages import language_of
from hegemon.ladders.models import Ladder, Rating
from hegemon_kit.statistics import Z_95

_BOT = "entry__version__bot"


def matching(standings: QuerySet[Rating], query: str) -> QuerySet[Rating]:
    """Each word must be a part of the bot's or its owner's name, or be its language or version.

    Bots of exactly that name come first. The work is done here, since the databases disagree on
    case and accents.
    """
    words = _folded(query).split()
    if not words:
        return standings
    distinct, found, exact = set(words), [], []
    for pk, name, owner, number, runtime in standings.values_list(
        "pk",
        f"{_BOT}__name",
        f"{_BOT}__owner__name",
        "entry__version__number",
        "entry__version__runtime",
    ):
        names = _folded(f"{name} {owner or ''}")
        labels = (f"v{number}", language_of(runtime).casefold())
        if all(word in names or word in labels for word in distinct):
            found.append(pk)
            if _folded(name).split() in (words, words[:-1]):
                exact.append(pk)
    return standings.filter(pk__in=found).order_by(
        Case(When(pk__in=exact, then=0), default="rank", output_field=IntegerField()), "rank"
    )


def _folded(text: str) -> str:
    """Without case or accents."""
    parts = unicodedata.normalize("NFKD", text.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


def strongest(ladder: Ladder, standings: QuerySet[Rating], count: int) -> list[Rating]:
    """For a short list, best first. The full table puts every provisional bot last.

    One earns a place here by the low end of its interval, so a lucky start is not enough.
    """
    strength = F("value") * (-1 if ladder.lowest_first else 1)
    proven = Case(
        When(games__lt=PROVISIONAL_GAMES, then=strength - Z_95 * F("deviation")), default=strength
    )
    has_played = Case(When(games=0, then=False), default=True)
    chosen = standings.order_by(has_played.desc(), proven.desc(), "rank")[:count]
    return sorted(chosen, key=lambda rating: (not rating.games, -rating.strength, rating.rank))


def owned_by(standings: QuerySet[Rating], visitor: Visitor) -> QuerySet[Rating]:
    return standings.filter(**{f"{_BOT}__in": access.own_bots(visitor).values("pk")})
