import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from arena.tournaments.plan import Format
from arena.tournaments.state import TournamentState
from hegemon.jobs.models import Capacity
from hegemon.matches.results import games_by
from hegemon.tournaments import rulings, running
from hegemon.tournaments.models import Archive, Stage, Tournament
from tests.waiting import wait_until

from . import cast
from .playing import finish, waiting


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite in memory serves one thread")
@pytest.mark.django_db(transaction=True)
def test_two_schedulers_and_a_ruling_leave_exactly_the_schedule(organiser):
    tournament = cast.started(cast.closed_contest(organiser, 7), format=Format.SWISS, deals=2)
    over = threading.Event()

    def schedule():
        try:
            while not over.is_set():
                for each in Tournament.objects.under_way():
                    running.advance(each, Capacity(workers=1))
        finally:
            connection.close()

    def play():
        for match in waiting(tournament):
            finish(match, lambda match: [1, 2])
            if match.number == 12:
                rulings.disqualify_team(cast.version(1).bot.owner, "Copied.")
                break
        return Tournament.objects.filter(stage=Stage.FINISHED).first()

    with ThreadPoolExecutor() as pool:
        schedulers = [pool.submit(schedule) for _ in range(2)]
        try:
            finished = wait_until(play, seconds=120)
        finally:
            over.set()
    assert [scheduler.exception() for scheduler in schedulers] == [None, None]

    tables = {match.number: tuple(match.slots) for match in finished.matches}
    results = games_by("number", series=finished.series)
    state = TournamentState(finished.plan, finished.secret, results, finished.disqualifications)
    assert (len(finished.disqualifications), state.awaited) == (1, {})
    assert tables == {number: state.matches[number].table for number in tables}
    assert Archive.objects.count() == 1
