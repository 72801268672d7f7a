"""The part of `benchmarks.history` that runs inside a site."""

import sys
import time
from datetime import timedelta
from random import Random

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.utils import timezone

from arena.results import GameResult, MatchResult
from arena.tournaments.state import TournamentState
from hegemon.accounts.models import User
from hegemon.bots.models import Version
from hegemon.contests.models import Contest
from hegemon.jobs.models import Capacity
from hegemon.ladders.models import Ladder
from hegemon.matches.models import Game
from hegemon.queries.game_lists import GameFilter, list_games
from hegemon.tournaments import announcing, controls, entrants, running, states
from hegemon.tournaments.models import Tournament
from tests.platform.tournaments.playing import finish, waiting

from . import seeding
from .ratios import per_second

_GAMES_BEFORE_THE_FREEZE = 100
_NEW_MATCHES = 10


def serve(games: int) -> None:
    """Answers each line, which names a function here, with its rate in processor time."""
    _fill(games)
    for line in sys.stdin:
        print(globals()[line.strip()](), flush=True)


def _fill(games: int) -> None:
    """A ladder with that many games, and a round robin that has played as many, of twice that."""
    ladder = Ladder.objects.get(slug=seeding.LADDER)
    versions = list(Version.objects.filter(entries__ladder=ladder))
    seeding.invent_history(games)

    tables = len(versions) * (len(versions) - 1) // 2
    terms = announcing.Announcement("Benchmark", deals=games // tables)
    tournament = announcing.announce(None, ladder, entrants.Entrants(versions, []), terms)
    controls.start(User.objects.earliest("id"), tournament)
    running.advance(Tournament.objects.get(), Capacity(workers=1))
    first = waiting(tournament)[0]
    finish(first)
    tournament.matches.exclude(pk=first.pk).delete()
    tournament.pairings.all().delete()
    states.keep_only([])
    state = TournamentState(tournament.plan, tournament.secret, {})
    chance, drawn = Random(0), list(state.awaited.values())
    results = (
        MatchResult(
            match.table,
            [GameResult(ranks, (False, False)) for ranks in chance.choices([(1, 2), (2, 1)], k=2)],
            first.pk + match.number - 1,
        )
        for match in drawn[1 : games // 2]
    )
    seeding.store(results, first, {version.pk: version.bot_id for version in versions})
    seeding.index_all_games()


def tables() -> float:
    """One tick, which takes in some new matches and stores the table."""
    Tournament.objects.update(review_after=timezone.now())
    tournament, capacity = Tournament.objects.get(), Capacity(workers=4)
    for match in waiting(tournament)[:_NEW_MATCHES]:
        finish(match)
    started = time.process_time()
    running.advance(tournament, capacity)
    seconds = time.process_time() - started
    assert Tournament.objects.get().revision > tournament.revision
    return 1 / seconds


def filtered_lists() -> float:
    bot = Version.objects.latest("id").bot
    return _lists_a_second(GameFilter(bot=bot, ending="hegemony"))


@transaction.atomic
def frozen_lists() -> float:
    ladder, now, day = Ladder.objects.get(slug=seeding.LADDER), timezone.now(), timedelta(days=1)
    Game.objects.filter(pk__lte=_GAMES_BEFORE_THE_FREEZE).update(finished=now - 2 * day)
    dates = {"opens": now - 3 * day, "freezes": now - day, "deadline": now + day}
    Contest.objects.create(slug="frozen", ladder=ladder, is_private=False, upload_mib=1, **dates)
    rate = _lists_a_second(GameFilter(ladder=ladder))
    transaction.set_rollback(True)
    return rate


def _lists_a_second(wanted: GameFilter) -> float:
    def one_list() -> int:
        list_games(AnonymousUser(), wanted, None, 50)
        return 1

    return per_second(one_list, time.process_time, 0.15)
