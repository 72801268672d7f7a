"""Who may see and do what. Every page and API call starts from one of these."""

from django.db.models import QuerySet

from hegemon.accounts.models import Visitor
from hegemon.bots.models import Bot
from hegemon.ladders.models import Ladder, Rating
from hegemon.matches.models import Game, Seat


def ladders(visitor: Visitor) -> QuerySet[Ladder]:
    return Ladder.objects.all()


def standings(visitor: Visitor, ladder: Ladder) -> QuerySet[Rating]:
    """The published table of a ladder that the visitor may see."""
    table = ladder.ratings.filter(frozen=False, rank__isnull=False).order_by("rank")
    return table.select_related("entry__version__bot__owner").defer("entry__tallies")


def bots(visitor: Visitor) -> QuerySet[Bot]:
    return Bot.objects.select_related("owner", "current")


def own_bots(visitor: Visitor) -> QuerySet[Bot]:
    """Those that the visitor may change."""
    mine = Bot.objects.filter(owner__members=visitor.pk) if visitor.pk else Bot.objects.none()
    return mine.select_related("owner", "current")


def owns(visitor: Visitor, bot: Bot) -> bool:
    return own_bots(visitor).filter(pk=bot.pk).exists()


def may_inspect(visitor: Visitor, bot: Bot) -> bool:
    """Its logs and its failure reports."""
    return visitor.is_staff or owns(visitor, bot)


def may_read_source(visitor: Visitor, bot: Bot) -> bool:
    return bot.source_is_public or may_inspect(visitor, bot)


def games(visitor: Visitor) -> QuerySet[Game]:
    return Game.objects.all()


def seats(visitor: Visitor) -> QuerySet[Seat]:
    """The seats of `games`, for listing one bot's through its own index."""
    return Seat.objects.all()
