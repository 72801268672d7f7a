"""Which rows a visitor may see, and which are theirs. Pages and API calls start from these."""

from datetime import datetime

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from hegemon.accounts.models import Visitor
from hegemon.bots.models import Bot
from hegemon.challenges.models import Challenge, ChallengeQuerySet
from hegemon.contests.models import Contest, Member, Registration
from hegemon.ladders.models import Ladder, Rating
from hegemon.matches.models import Game, Seat
from hegemon.tables.models import Table, TableQuerySet
from hegemon.tournaments.models import Tournament

# Contests


def organises(visitor: Visitor, contest: Contest | None) -> bool:
    """Outside any contest, the staff are the organisers."""
    return visitor.is_staff or (
        contest is not None and Contest.objects.organised_by(visitor).filter(pk=contest.pk).exists()
    )


def contests(visitor: Visitor) -> QuerySet[Contest]:
    return Contest.objects.exclude(_is_hidden(visitor)).select_related("ladder")


def _hidden_contests(visitor: Visitor) -> QuerySet[Contest]:
    return Contest.objects.filter(_is_hidden(visitor))


def _is_hidden(visitor: Visitor) -> Q:
    if visitor.is_staff:
        return Q(pk__in=[])
    if not visitor.pk:
        return Q(is_private=True)
    joined = Member.objects.filter(user=visitor.pk).values("contest")
    return Q(is_private=True) & ~Q(pk__in=joined) & ~_is_organised_by(visitor)


def _is_organised_by(visitor: Visitor) -> Q:
    return Q(pk__in=Contest.organisers.through.objects.filter(user=visitor.pk).values("contest"))


# Ladders


def ladders(visitor: Visitor) -> QuerySet[Ladder]:
    hidden = _hidden_contests(visitor).values("ladder")
    return Ladder.objects.exclude(pk__in=hidden).select_related("practice_for")


def ladders_to_play(visitor: Visitor, bot: Bot) -> QuerySet[Ladder]:
    """Where this bot may be challenged: a contest's bots play only there."""
    of_its_game = ladders(visitor).filter(game=bot.game_id, retired=False)
    if bot.is_house:
        return of_its_game.filter(game_version__season=bot.season)
    return of_its_game.filter(practice_for=bot.contest)


def is_frozen(visitor: Visitor, ladder: Ladder) -> bool:
    """Whether the visitor must not learn how others' games have gone since the freeze."""
    contest = ladder.contest
    return contest is not None and contest.is_frozen and not organises(visitor, contest)


def may_export(visitor: Visitor, ladder: Ladder) -> bool:
    return not is_frozen(visitor, ladder)


def standings(visitor: Visitor, ladder: Ladder) -> QuerySet[Rating]:
    """The published table of a ladder that the visitor may see."""
    contest = ladder.contest
    frozen = contest is not None and contest.has_frozen_table and is_frozen(visitor, ladder)
    table = ladder.ratings.filter(frozen=frozen, rank__isnull=False).order_by("rank")
    return table.select_related("entry__version__bot__owner").defer("entry__tallies")


# Bots


def bots(visitor: Visitor) -> QuerySet[Bot]:
    hidden = Registration.objects.filter(contest__in=_hidden_contests(visitor)).values("team")
    return _with_owners(Bot.objects.exclude(owner__in=hidden))


def own_bots(visitor: Visitor) -> QuerySet[Bot]:
    """Those that the visitor may change."""
    mine = Bot.objects.filter(owner__members=visitor.pk) if visitor.pk else Bot.objects.none()
    return _with_owners(mine)


def _with_owners(bots: QuerySet[Bot]) -> QuerySet[Bot]:
    return bots.select_related("owner__registration__contest", "current")


def owns(visitor: Visitor, bot: Bot) -> bool:
    return own_bots(visitor).filter(pk=bot.pk).exists()


def may_inspect(visitor: Visitor, bot: Bot) -> bool:
    """Its logs and its failure reports."""
    return bool(visitor.pk) and (organises(visitor, bot.contest) or owns(visitor, bot))


def may_read_source(visitor: Visitor, bot: Bot) -> bool:
    """Until a contest is concluded, its entrants cannot publish their source to each other."""
    may_publish = bot.contest is None or bot.contest.concluded
    return (bot.source_is_public and may_publish) or may_inspect(visitor, bot)


def may_play(visitor: Visitor, bot: Bot) -> bool:
    """For a bot that the visitor may see. Playing it during a freeze would show its strength."""
    return not (bot.contest and bot.contest.is_frozen) or may_inspect(visitor, bot)


def tournament_bots(organiser: Visitor, contest: Contest | None) -> QuerySet[Bot]:
    """All that the organiser may see, except those of other contests, which play only there."""
    outside_contests = Q(owner__registration=None)
    here = Q(owner__registration__contest=contest, owner__registration__disqualified="")
    eligible = bots(organiser).filter(outside_contests | here if contest else outside_contests)
    if contest:
        eligible = eligible.filter(game=contest.ladder.game)
    season = contest.ladder.game_version.season if contest else F("game__latest__season")
    eligible = eligible.filter(Q(owner__isnull=False) | Q(season=season))
    return eligible.filter(withdrawn=False, current__source__gt="")


# Games


def games(visitor: Visitor) -> QuerySet[Game]:
    return Game.objects.exclude(_hidden_games(visitor, path=""))


def seats(visitor: Visitor) -> QuerySet[Seat]:
    """The seats of `games`, for listing one bot's through its own index."""
    return Seat.objects.exclude(_hidden_games(visitor, path="game__"))


def freezes(visitor: Visitor) -> dict[int, datetime]:
    """By ladder: the time from which the visitor may see only their own games there."""
    if visitor.is_staff:
        return {}
    others = Contest.objects.exclude(_is_organised_by(visitor) if visitor.pk else Q())
    frozen = others.filter(freezes__lte=timezone.now()).values_list("ladder", "freezes")
    return {ladder: since for ladder, since in frozen if since}


def _hidden_games(visitor: Visitor, path: str) -> Q:
    """`path` leads from the rows to be filtered to their game."""

    def games_with(**conditions: object) -> Q:
        return Q(**{path + name: value for name, value in conditions.items()})

    if visitor.is_staff:
        return Q()
    others = Contest.objects.exclude(_is_organised_by(visitor) if visitor.pk else Q())
    unconcluded = others.filter(concluded=False).values("ladder")
    hidden = games_with(ladder__in=_hidden_contests(visitor).values("ladder"))
    hidden |= games_with(concealed=True, ladder__in=unconcluded)
    frozen = Q()
    for ladder, since in freezes(visitor).items():
        frozen |= games_with(ladder=ladder, finished__gte=since)
    if frozen and visitor.pk:  # authors still see their own games, or there would be no practice
        own = Seat.objects.filter(game=OuterRef(f"{path}pk"), bot__owner__members=visitor.pk)
        frozen &= ~Q(Exists(own))
    return hidden | frozen


def may_play_on(game: Game) -> bool:
    """A table's replay holds the deal and is easily shared, so no secret game may start one."""
    contest = game.ladder.contest
    return contest is None or contest.concluded or not (game.concealed or contest.is_frozen)


def may_review(visitor: Visitor, contest: Contest | None) -> bool:
    return contest is None or not contest.hides_reviews or organises(visitor, contest)


def reviewable_seats(visitor: Visitor) -> QuerySet[Seat]:
    if visitor.is_staff:
        return seats(visitor)
    closed = Contest.objects.filter(hides_reviews=True)
    closed = closed.exclude(_is_organised_by(visitor) if visitor.pk else Q())
    return seats(visitor).exclude(game__ladder__in=closed.values("ladder"))


def tables(visitor: Visitor) -> TableQuerySet:
    """For those who have the address. Until one is over, only its player sees the game itself."""
    hidden = Q(ladder__in=_hidden_contests(visitor).values("ladder"))
    hidden |= Q(origin__isnull=False) & ~Q(Exists(games(visitor).filter(pk=OuterRef("origin"))))
    return Table.objects.exclude(hidden)


def challenges(visitor: Visitor) -> ChallengeQuerySet:
    """Those in a contest are the business of the challenger and the organisers alone."""
    return Challenge.objects.with_sides().filter(
        Q(ladder__practice_for=None)
        | Q(ladder__practice_for__in=Contest.objects.organised_by(visitor).values("pk"))
        | Q(challenger__bot__in=own_bots(visitor).values("pk"))
    )


def tournaments(visitor: Visitor) -> QuerySet[Tournament]:
    """While a ladder `is_frozen`, so are the results."""
    visible = Tournament.objects.filter(ladder__in=ladders(visitor).values("pk"))
    return visible.select_related("ladder__practice_for", "series")
