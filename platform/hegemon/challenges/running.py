"""Starting a challenge, and feeding its matches to the queue a few at a time."""

from itertools import takewhile
from typing import Any

from django.conf import settings
from django.db import transaction

from arena.results import side_by_side
from arena.seating import Dealing
from hegemon.accounts.models import User
from hegemon.bots.models import Bot, Version
from hegemon.jobs.models import Capacity, Status
from hegemon.ladders import time_estimates
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused, limit_rate
from hegemon.matches.models import Match, Series
from hegemon.matches.queueing import QueueFeeder
from hegemon.matches.results import results_of

from .models import Challenge, ChallengeQuerySet

DEFAULT_DEALS = 5
MAX_DEALS = 50
COMPARISON_GAMES = 1000
_MAX_AT_ONCE = 3


def playing_version(bot: Bot) -> Version:
    if bot.current is None:
        raise Refused(f"{bot} has no version that passed its check. Choose another bot.")
    return bot.current


def stoppable_by(user: User) -> ChallengeQuerySet:
    """Not a contest's measurements: nobody may stop their own grade while it looks good."""
    return Challenge.objects.filter(challenger__bot__owner__members=user, requested=True)


def challenge(
    user: User, challenger: Version, opponent: Version, ladder: Ladder, deals: int
) -> Challenge:
    if not 1 <= deals <= MAX_DEALS:
        raise Refused(f"A challenge is 1 to {MAX_DEALS} deals.")
    return _start(user, challenger, opponent, ladder, deals, is_comparison=False)


def compare_with_previous(user: User, version: Version) -> Challenge:
    previous = version.previous()
    if previous is None:
        raise Refused(f"{version} has no earlier version that can play. Upload another first.")
    sizes = set(version.passed_sizes) & set(previous.passed_sizes)
    ladder = version.bot.ladders.filter(players__in=sizes).first()
    if ladder is None:
        raise Refused(f"Choose a ladder on which both {version} and {previous} have passed.")
    deals = COMPARISON_GAMES // max(ladder.layout.games, 2)
    return _start(user, version, previous, ladder, deals, is_comparison=True)


@transaction.atomic
def _start(
    user: User,
    challenger: Version,
    opponent: Version,
    ladder: Ladder,
    deals: int,
    *,
    is_comparison: bool,
) -> Challenge:
    for version in (challenger, opponent):
        if ladder.retired or not ladder.admits(version.bot):
            raise Refused(
                f"{version} does not play the game or the rules of {ladder}. "
                "Choose bots and a ladder of one game."
            )
        if not version.bot.is_house and version.bot.contest != ladder.contest:
            home = version.bot.contest or "the open ladders"
            raise Refused(f"{version} plays only in {home}. Choose a bot and a ladder from there.")
        if not version.is_playable or ladder.players not in version.passed_sizes:
            raise Refused(
                f"{version} has not passed a check for {ladder}, or is no longer "
                "kept. Choose another ladder or bot."
            )
    user.lock()  # or requests sent together would all find room
    under_way = Challenge.objects.filter(
        challenger__bot__owner=challenger.bot.owner, requested=True, series__over=False
    )
    if under_way.count() >= _MAX_AT_ONCE:
        raise Refused(f"You have {_MAX_AT_ONCE} challenges running. Wait for one, or stop one.")
    limit_rate("challenge", user.pk, settings.CHALLENGES_PER_HOUR, 3600)

    return create(challenger, opponent, ladder, deals, is_comparison=is_comparison)


def create(
    challenger: Version,
    opponent: Version,
    ladder: Ladder,
    deals: int,
    dealing: Dealing | None = None,
    **fields: Any,
) -> Challenge:
    series = Series.begin(ladder, dealing, concealed=bool(fields.get("secret")))
    series.versions.add(challenger, opponent)
    return Challenge.objects.create(
        series=series,
        ladder=ladder,
        challenger=challenger,
        opponent=opponent,
        most_deals=deals,
        **fields,
    )


@transaction.atomic
def advance(challenge: Challenge, capacity: Capacity) -> None:
    series = Series.objects.select_for_update(no_key=True).get(pk=challenge.series_id)
    if series.over:
        return
    challenge.refresh_from_db(fields=["results"])
    ahead = list(series.matches.filter(number__gte=challenge.counted_matches).order_by("number"))
    dealt = len(challenge.results) + len(ahead) // challenge.matches_a_deal
    # In the order dealt: quick games end sooner, and must not get to decide the test.
    _count(challenge, list(takewhile(lambda match: match.status == Status.FINISHED, ahead)))

    broken = any(match.status in (Status.FAILED, Status.CANCELLED) for match in ahead)
    if broken or challenge.is_decided():
        series.end()
        return
    new, old, ladder = challenge.challenger, challenge.opponent, challenge.ladder
    tables = [[new] + [old] * (series.layout.slots - 1)] if series.has_rivals else [[new], [old]]
    feed = QueueFeeder(str(series), time_estimates.on_ladder(ladder, [new.pk, old.pk]), capacity)
    while feed.has_room and dealt < challenge.most_deals:
        deal, case = challenge.deal(dealt), None if series.has_rivals else dealt
        for number, versions in enumerate(tables, dealt * len(tables)):
            feed.add(Match.between(ladder, versions, deal, series, number=number, case=case))
        dealt += 1
    feed.save()


def _count(challenge: Challenge, finished: list[Match]) -> None:
    results = results_of(finished)
    if not challenge.series.has_rivals:
        pairs = zip(results[::2], results[1::2], strict=False)
        results = [side_by_side([*new.games, *old.games]) for new, old in pairs]
    for result in results:
        if not challenge.is_decided():
            challenge.results.append(result.games)
    if finished:
        challenge.save(update_fields=["results"])
