from datetime import timedelta

import pytest
from django.utils import timezone

from hegemon.bots.models import Version
from hegemon.jobs.models import Capacity, Priority, Status, Trust
from hegemon.ladders.models import Entry, Ladder, Rating
from hegemon.matches.models import Match
from hegemon.operations.installation import add_ladders_and_house_bots
from hegemon.rankings.scheduled_work import advance
from hegemon.uploads import owner_actions
from tests.platform.making import passed_version, publish

ONE_WORKER = Capacity(workers=1)


def tick(ladder, capacity=ONE_WORKER):
    ladder.refresh_from_db()
    advance(ladder, capacity)


def test_house_bots_wait_for_a_first_upload_unless_it_is_a_demo(ladder, settings):
    tick(ladder)
    assert not Match.objects.exists()
    settings.DEMO = True
    add_ladders_and_house_bots()
    tick(ladder)
    assert Match.objects.exists()


def test_the_queue_stays_short_however_often_the_tick_runs(ladder, bot):
    for _ in range(8):
        tick(ladder)
    queued = Match.objects.count()
    tick(ladder)
    assert 0 < queued == Match.objects.count() < 40


def test_a_new_version_goes_ahead_of_a_full_queue(ladder, bot, outsider):
    for _ in range(8):
        tick(ladder)
    Match.objects.update(priority=Priority.NORMAL)
    newcomer = passed_version(outsider)
    tick(ladder)
    assert newcomer.pk in Match.objects.due().first().slots


@pytest.mark.parametrize(
    ("warm", "seconds_a_game", "deals"), [(8, 0.001, 1), (2, 0.001, 8), (2, 0.05, 3), (2, 1, 1)]
)
def test_quick_bots_play_more_deals_in_a_row_when_not_all_stay_warm(
    ladder, bot, monkeypatch, warm, seconds_a_game, deals
):
    monkeypatch.setenv("HEGEMON_SANDBOX_POOL", str(warm))
    Entry.objects.update(games=2, seconds=2 * seconds_a_game)
    tick(ladder)
    assert Match.objects.filter(batch=Match.objects.first().batch).count() == deals


def test_a_rated_table_never_seats_two_bots_of_one_owner(owner):
    ladder = Ladder.objects.get(players=4)
    own = {passed_version(owner, name).pk for name in "abcd"}
    tick(ladder, Capacity(workers=30))
    seated = [sum(version in own for version in match.slots) for match in Match.objects.all()]
    assert max(seated) == 1


def test_a_withdrawn_bots_waiting_matches_are_called_off(ladder, bot):
    tick(ladder)
    owner_actions.withdraw(bot)
    own = Match.objects.seating(bot.current_id)
    assert set(own.values_list("status", flat=True)) == {Status.CANCELLED}


def test_resting_and_unconfinable_bots_are_not_paired(ladder, bot, staff):
    passed_version(staff).entries.update(rest_reason="It forfeits.")
    tick(ladder, Capacity(workers=5, least_trust=Trust.STAFF))
    seated = {version for match in Match.objects.all() for version in match.slots}
    assert set(Version.objects.filter(pk__in=seated).values_list("trust", flat=True)) == {
        Trust.HOUSE
    }


def test_a_ladder_that_cannot_play_is_not_called_settled(ladder, client):
    publish(ladder)
    tick(ladder)
    page = client.get(ladder.get_absolute_url()).text
    assert ("Settled" in page, "Waiting for bots" in page) == (False, True)


@pytest.mark.parametrize(("elo", "is_settled"), [(3000, False), (0, True)])
def test_a_resting_bot_may_be_provisional_on_a_settled_ladder_unless_it_is_the_best(
    ladder, bot, elo, is_settled
):
    publish(ladder)
    Rating.objects.update(games=100_000, deviation=2)
    Rating.objects.filter(entry__version=bot.current).update(games=20, value=elo)
    Entry.objects.filter(version=bot.current).update(rest_reason="It forfeits.")
    tick(ladder)
    assert Ladder.objects.get(pk=ladder.pk).settled == is_settled


def test_a_settled_ladder_slows_to_a_trickle_until_something_changes(ladder, bot, outsider):
    publish(ladder)
    Entry.objects.update(games=100_000)
    Rating.objects.update(games=100_000, deviation=2)
    ladder.row().update(paired_at=timezone.now())
    tick(ladder)
    assert Ladder.objects.get(pk=ladder.pk).settled
    assert not Match.objects.exists()

    ladder.row().update(paired_at=timezone.now() - timedelta(hours=1))
    tick(ladder), tick(ladder)
    assert Match.objects.values("batch").distinct().count() == 1

    newcomer = passed_version(outsider)
    tick(ladder)
    assert Match.objects.seating(newcomer.pk).exists()
