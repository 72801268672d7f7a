from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from arena.games import find_game
from arena.reviews.judging import GameReview
from hegemon.contests import setup
from hegemon.jobs.models import Status
from hegemon.matches.models import Match
from hegemon.reviews.jobs import with_sound_chances
from hegemon.reviews.models import Review
from tests.platform import making
from tests.platform.pages.contests import practice_ladder


@pytest.fixture
def game(ladder, bot, greedy):
    return making.finished_match(ladder, [bot.current, greedy.current]).games.get(rotation=0)


def test_a_review_waits_behind_rated_games_but_not_for_ever(client, worker, game, ladder, greedy):
    def queue_match():
        match = Match.between(ladder, [greedy.current] * 2, batch=0)
        match.save()
        return match

    path = f"/games/{game.pk}/review/"
    assert client.get(path).json()["status"] is None
    assert [client.post(path).json()["status"] for _ in range(2)] == ["waiting"] * 2
    match = queue_match()
    assert worker._claim(least_trust=0) == match

    queue_match()
    Review.objects.update(created=timezone.now() - timedelta(minutes=1))
    assert worker.work()
    assert Review.objects.get().status == Status.FINISHED
    found = client.get(path).json()
    assert len(found["chances"]) == game.moves + 1
    assert found["seats"][0]["costly"][0]["advice"] in client.get(f"/games/{game.pk}/").text


@pytest.mark.parametrize(
    ("source", "judge", "is_kept"),
    [("civ", {}, True), ("connect_four", {}, False), ("connect_four", {"judge": "its own"}, True)],
)
def test_chances_that_an_earlier_release_got_from_a_search_stay_hidden(source, judge, is_kept):
    stored = GameReview.from_json({"moves": [], "chances": [[0.5, 0.5]], **judge})
    version = SimpleNamespace(source=source, rules=find_game(source))
    assert bool(with_sound_chances(stored, version).chances) == is_kept


def test_a_bots_page_sums_up_its_habits_with_links(client, worker, game, bot):
    path = f"/bots/{bot.pk}/habits/"
    assert "Review its latest 2 games" in client.get(path).text
    assert "2 games still to review" in client.post(path, follow=True).text
    while worker.work():
        pass
    page = client.get(path).text
    worst = Review.objects.get(game=game).findings.costliest(0)[0]
    assert "In 2 reviewed games of scout v1" in page
    assert worst.habit in page
    assert f'href="/games/{game.pk}/#move={worst.move}&amp;seat=0"' in page


def test_an_organiser_switches_reviews_off(browser_of, worker, owner, outsider, bot, greedy):
    ladder = practice_ladder("cup", member=owner)
    ladder.contest.organisers.add(outsider)
    first, second = making.finished_match(ladder, [bot.current, greedy.current]).games.all()
    entrant, organiser = browser_of(owner), browser_of(outsider)
    entrant.post(f"/games/{first.pk}/review/")
    worker.work()

    setup.change(outsider, ladder.contest, {"hides_reviews": True})
    for game in (first, second):
        assert "switched reviews off" in entrant.post(f"/games/{game.pk}/review/").json()["note"]
    assert "chances" not in entrant.get(f"/games/{first.pk}/").text
    assert "No game to review" in entrant.post(f"/bots/{greedy.pk}/habits/", follow=True).text
    assert Review.objects.count() == 1
    assert "chances" in organiser.get(f"/games/{first.pk}/review/").json()
    assert "In 1 reviewed game" in organiser.get(f"/bots/{greedy.pk}/habits/").text
