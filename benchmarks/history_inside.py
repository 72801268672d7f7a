"""The part of `benchmarks.history` that runs inside a site."""

import json
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from random import Random

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.utils import timezone

from arena.ratings import records
from arena.tournaments import assess
from hegemon.accounts.models import User
from hegemon.bots.models import Version
from hegemon.contests.models import Contest
from hegemon.jobs.capacity import Capacity
from hegemon.ladders.models import Ladder
from hegemon.matches.models import Game
from hegemon.queries.game_lists import GameFilter, list_games
from hegemon.tournaments import announcing, controls, entrants, running
from hegemon.tournaments.models import Tournament
from tests.platform.tournaments.playing import finish, waiting

from . import seeding
from .ratios import per_second

_GAMES_BEFORE_THE_FREEZE = 100
_NEW_MATCHES = 10


def fill(games: int) -> None:
    """A ladder with that many games, and a round robin that has played as many, of twice that."""
    ladder = Ladder.objects.get(slug=seeding.LADDER)
    versions = list(Version.objects.filter(entries__ladder=ladder))
    seeding.invent_history(games)

    tables = len(versions) * (len(versions) - 1) // 2
    terms = announcing.Terms("Benchmark", deals=games // tables)
    tournament = announcing.announce(None, ladder, entrants.Entrants(versions, []), terms)
    controls.start(User.objects.earliest("id"), tournament)
    running.advance(Tournament.objects.get(), Capacity(workers=1))
    first = waiting(tournament)[0]
    finish(first)
    tournament.matches.exclude(pk=first.pk).delete()
    tournament.pairings.all().delete()
    chance, drawn = Random(0), assess(tournament.plan, tournament.secret, {}).pending
    results = (
        records.Match(
            match.table,
            [
                records.Game(ranks, (False, False))
                for ranks in chance.choices([(1, 2), (2, 1)], k=2)
            ],
            first.pk + match.number - 1,
        )
        for match in drawn[1 : games // 2]
    )
    seeding.store(results, first, {version.pk: version.bot_id for version in versions})
    seeding.index_all_games()


def measure() -> None:
    """Prints how many a second of each thing, in processor time, and leaves the site as it was."""
    ladder = Ladder.objects.get(slug=seeding.LADDER)
    bot = ladder.entries.earliest("id").version.bot
    with transaction.atomic():
        rates = {
            "Tournament tables": _tables_a_second(),
            "Lists by a filter that matches nothing": _lists_a_second(
                GameFilter(bot=bot, ending="hegemony")
            ),
        }
        _freeze(ladder)
        rates["Lists of a frozen ladder"] = _lists_a_second(GameFilter(ladder=ladder))
        transaction.set_rollback(True)
    print(json.dumps(rates))


def _tables_a_second() -> float:
    """Each takes in some new matches. The first, which reads them all, is not timed."""
    seconds = []
    for _ in range(11):
        Tournament.objects.update(review_after=timezone.now())
        tournament = Tournament.objects.get()
        seconds.append(_seconds(partial(running.advance, tournament, Capacity(workers=4))))
        for match in waiting(tournament)[:_NEW_MATCHES]:
            finish(match)
    assert Tournament.objects.get().revision > len(seconds)
    return len(seconds[1:]) / sum(seconds[1:])


def _seconds(work: Callable[[], None]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _lists_a_second(wanted: GameFilter) -> float:
    def one_list() -> int:
        list_games(AnonymousUser(), wanted, None, 50)
        return 1

    return per_second(one_list, time.process_time, 0.5)


def _freeze(ladder: Ladder) -> None:
    now, day = timezone.now(), timedelta(days=1)
    Game.objects.filter(pk__lte=_GAMES_BEFORE_THE_FREEZE).update(finished=now - 2 * day)
    dates = {"opens": now - 3 * day, "freezes": now - day, "deadline": now + day}
    Contest.objects.create(slug="frozen", ladder=ladder, is_private=False, upload_mib=1, **dates)
