from datetime import timedelta

import pytest
from django.utils import timezone

from arena.tournaments.plan import Format
from hegemon.accounts.models import User
from hegemon.bots.models import Version
from hegemon.contests import finals
from hegemon.ladders.models import Entry
from hegemon.lib.refusals import Refused
from hegemon.tournaments import progress
from hegemon.tournaments.models import Tournament
from tests.platform import making

from . import cast
from .playing import finish, tick, waiting

NEW = "/tournaments/new/?contest=cup"
FINAL = {"who": "final", "format": "round-robin", "deals": 3}


def test_the_form_estimates_and_names_who_is_left_out_before_anything_is_made(
    contest, organiser, browser_of
):
    Version.objects.filter(pk=cast.version(4).pk).update(status=Version.Verdict.FAILED)
    client = browser_of(organiser)
    estimate = client.post("/tournaments/new/estimate/?contest=cup", FINAL)
    assert "<dt>Games</dt><dd>18</dd>" in estimate.text
    assert "team of student-4 has no entry that can play." in estimate.text
    assert not Tournament.objects.exists()

    client.post(NEW, FINAL | {"rounds": 5})
    final = Tournament.objects.get(name="Final", is_final=True, stage="announced")
    assert [entry.name for entry in final.plan.entries] == ["bot-1 v1", "bot-2 v1", "bot-3 v1"]
    assert final.commitment in contest.acts.get().what
    assert "is not over" in client.post(NEW, FINAL).text


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"deals": 10**30}, "less than or equal to 10000"),
        ({"deals": 10_000, "format": "swiss", "rounds": 100}, "Choose fewer deals"),
        ({"who": "chosen"}, "needs 2 bots that can play, and this one would have 0"),
        ({"who": "chosen", "bots": [10**30]}, "Select a valid choice"),
        ({"who": "ladder"}, "Select a valid choice"),
    ],
)
def test_a_refusal_keeps_what_was_typed(contest, organiser, browser_of, change, complaint):
    reply = browser_of(organiser).post(NEW, FINAL | {"name": "Spring"} | change)
    assert complaint in reply.text
    assert 'value="Spring"' in reply.text
    assert not Tournament.objects.exists()


def test_a_final_waits_for_an_extension_and_a_rehearsal_does_not(contest, organiser, browser_of):
    extended = contest.registrations.filter(team=cast.version(2).bot.owner)
    extended.update(extension=timezone.now() + timedelta(hours=1))
    client = browser_of(organiser)
    assert "team of student-2 may upload until" in client.post(NEW, FINAL).text
    client.post(NEW, FINAL | {"who": "rehearsal"})
    assert not Tournament.objects.get().is_final


def test_a_final_does_not_start_without_an_entry_that_came_after_its_announcement(
    contest, organiser
):
    final = cast.announced(contest)
    cast.enter(contest, User.objects.create(username="late"), "latecomer")
    with pytest.raises(Refused, match="latecomer v1 is not among them"):
        finals.start(organiser, final)
    assert not contest.acts.filter(what__startswith="started")


def test_a_second_click_on_start_is_only_remarked_on(contest, organiser, browser_of):
    path, client = f"/tournaments/{cast.announced(contest).pk}/start/", browser_of(organiser)
    client.post(path)
    assert "Final is running now, so nothing was done." in client.post(path, follow=True).text
    assert contest.acts.filter(what__startswith="started").count() == 1


def test_a_contests_bots_play_only_there(contest, staff, bot, greedy, ladder, browser_of):
    bots = [cast.version(1).bot_id, bot.pk, greedy.pk]
    chosen = FINAL | {"who": "chosen", "bots": bots, "ladder": ladder.pk}
    assert "Select a valid choice" in browser_of(staff).post("/tournaments/new/", chosen).text
    browser_of(staff).post(NEW, chosen)
    assert sorted(cast.ranks(Tournament.objects.get())) == ["bot-1", "house:greedy", "scout"]


def test_a_knockout_is_seeded_from_the_ladder_and_the_unrated_by_lot(contest, greedy):
    one, two, three, four = map(cast.version, (1, 2, 3, 4))
    for version in (greedy.current, one, two, three, four):
        Entry.objects.create(ladder=contest.ladder, version=version)
    for table in ([three, one], [one, two], [two, greedy.current]):
        making.finished_match(contest.ladder, table)
    making.publish(contest.ladder)
    assert cast.announced(contest, format=Format.KNOCKOUT).plan.seeding == (
        three.pk,
        one.pk,
        two.pk,
    )


def test_the_time_is_estimated_from_the_ladder_and_then_from_the_games_played(contest):
    Entry.objects.create(ladder=contest.ladder, version=cast.version(1), games=10, seconds=50)
    tournament = cast.started(contest, deals=10)
    assert progress.seconds_left(tournament, workers=4) == pytest.approx(120 * 2 * 5 / 4, rel=0.05)

    tick(tournament, workers=20)
    for match in waiting(tournament):
        finish(match)
    tick(tournament)
    tournament.resumed -= timedelta(hours=1)
    tournament.matches.filter(number=1).update(finished=timezone.now() - timedelta(minutes=30))
    assert progress.in_words(progress.seconds_left(tournament, workers=4)) == "about 60 minutes"
