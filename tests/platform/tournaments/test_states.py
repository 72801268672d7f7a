"""The scheduler reads each game once, and its table is still that of all the games."""

import pytest
from django.utils import timezone

from arena.tournaments.plan import Format
from hegemon.jobs.models import Status
from hegemon.tournaments import rulings, states
from hegemon.tournaments.advancing import review
from hegemon.tournaments.models import Stage, Tournament
from tests.platform.costs import steps

from . import cast
from .playing import finish, play_out, tick, waiting


def tick_with_review(tournament, workers=1):
    Tournament.objects.update(review_after=timezone.now())
    tick(tournament, workers)


def play_until(tournament, matches):
    while tournament.played < matches:
        for match in waiting(tournament)[: matches - tournament.played]:
            finish(match)
        tick_with_review(tournament)


def stored_table(tournament):
    return list(tournament.places.order_by("id").values())


def test_a_review_costs_the_database_the_same_at_ten_times_the_games(contest, monkeypatch):
    monkeypatch.setattr("hegemon.tournaments.advancing._MAX_PAIRINGS", 20)
    monkeypatch.setattr(states, "_ASKED_BY_NUMBER", 5)
    tournament = cast.started(contest, deals=100)
    tick(tournament)
    tournament.matches.filter(number=1).update(status=Status.FAILED)  # it is awaited throughout
    costs = []
    for matches in (10, 100):
        play_until(tournament, matches)
        finish(waiting(tournament)[0])
        costs.append(steps(lambda: tick_with_review(tournament)))
        assert tournament.reviewed == matches + 1
    assert costs[1] < 1.2 * costs[0]


@pytest.mark.parametrize("kind", Format)
def test_the_table_is_that_of_a_full_reading_whatever_the_order(contest, kind, monkeypatch):
    monkeypatch.setattr(states, "_ASKED_BY_NUMBER", 2)
    tournament = cast.started(contest, format=kind, deals=2)
    tick(tournament, workers=50)
    while tournament.stage == Stage.RUNNING:
        finish(waiting(tournament)[-1], forfeiting={0} if tournament.played == 1 else ())
        if tournament.played == 2:
            rulings.disqualify_team(cast.version(2).bot.owner, "Copied.")
        tick_with_review(tournament, workers=50)
        assert tournament.reviewed == tournament.matches.filter(status=Status.FINISHED).count()
    kept = stored_table(tournament)
    review(tournament)
    assert stored_table(tournament) == kept
    assert sum(place["forfeits"] for place in kept) > 0


def test_a_tournament_that_is_over_leaves_the_schedulers_memory(contest):
    ended, running = play_out(cast.started(contest)), cast.started(contest)
    tick(running)
    assert ended.secret_hex in states._kept
    states.keep_only(Tournament.objects.under_way())
    assert list(states._kept) == [running.secret_hex]
