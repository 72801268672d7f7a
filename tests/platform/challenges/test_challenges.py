import pytest
from django.db.models import CharField
from django.db.models.functions import Cast

from hegemon.challenges import running
from hegemon.jobs.models import Capacity, Status
from hegemon.lib.refusals import Refused
from hegemon.matches.models import Game, Match
from tests.platform.making import finished_match, passed_version


def finish(challenge, match, ranks):
    versions = [challenge.challenger, challenge.opponent]
    finished_match(challenge.ladder, versions, ranks, match=match)


def run(challenge, ranks):
    while not challenge.series.over:
        running.advance(challenge, Capacity(workers=1))
        for match in Match.objects.due():
            finish(challenge, match, ranks)
        challenge.series.refresh_from_db()


def test_a_challenge_plays_its_deals_and_moves_no_rating(ladder, owner, bot, greedy):
    challenge = running.challenge(owner, bot.current, greedy.current, ladder, deals=6)
    run(challenge, [1, 2])
    assert (challenge.tally.games, challenge.tally.score.score, Match.objects.count()) == (12, 1, 6)
    assert not Match.objects.uncounted().exists()


def test_a_comparison_stops_as_soon_as_the_answer_is_clear(owner, bot, browser_of):
    newer = passed_version(owner)
    page = browser_of(owner).post(f"/bots/{bot.pk}/v2/compare/").url
    challenge = newer.challenges.get()
    assert challenge.opponent == bot.current
    run(challenge, [2, 1])
    assert challenge.tally.games < 100
    assert "worse" in browser_of(owner).get(page).text
    assert not Match.objects.unfinished().exists()


def test_deals_count_in_the_order_dealt(ladder, owner, bot, greedy):
    challenge = running.challenge(owner, bot.current, greedy.current, ladder, deals=2)
    running.advance(challenge, Capacity(workers=1))
    finish(challenge, Match.objects.get(number=1), [1, 2])
    running.advance(challenge, Capacity(workers=1))
    assert [match.scores(0) for match in challenge.matches] == []
    finish(challenge, Match.objects.get(number=0), [2, 1])
    running.advance(challenge, Capacity(workers=1))
    assert [match.scores(0) for match in challenge.matches] == [[0, 0], [1, 1]]


def test_stopping_calls_off_what_is_waiting(ladder, owner, bot, greedy, browser_of):
    challenge = running.challenge(owner, bot.current, greedy.current, ladder, deals=9)
    running.advance(challenge, Capacity(workers=1))
    browser_of(owner).post(f"/challenges/{challenge.pk}/stop/")
    running.advance(challenge, Capacity(workers=1))
    assert set(Match.objects.values_list("status", flat=True)) == {Status.CANCELLED}


def test_a_first_version_has_nothing_to_be_compared_with(owner, bot):
    with pytest.raises(Refused, match="no earlier version"):
        running.compare_with_previous(owner, bot.current)


def test_an_owner_cannot_fill_the_queue_with_challenges(ladder, owner, bot, greedy):
    for _ in range(3):
        running.challenge(owner, bot.current, greedy.current, ladder, deals=1)
    with pytest.raises(Refused, match="3 challenges running"):
        running.challenge(owner, bot.current, greedy.current, ladder, deals=1)


def test_challenges_are_limited_by_the_hour_and_the_form_says_so(
    ladder, owner, bot, greedy, browser_of, settings
):
    settings.CHALLENGES_PER_HOUR = 1
    form = {"bot": bot.pk, "ladder": ladder.pk, "deals": 7}
    first, second = (browser_of(owner).post(f"/bots/{greedy.pk}/challenge/", form) for _ in "12")
    assert (first.status_code, second.status_code) == (302, 429)
    assert "1 challenge an hour" in second.text
    assert 'value="7"' in second.text


def test_from_ones_own_bots_page_one_chooses_the_opponent(ladder, owner, bot, greedy, browser_of):
    form = {"bot": greedy.pk, "ladder": ladder.pk, "deals": 1}
    browser_of(owner).post(f"/bots/{bot.pk}/challenge/", form)
    assert bot.current.challenges.get().opponent == greedy.current


def test_a_match_that_the_site_could_not_play_is_not_passed_off_as_a_result(
    ladder, owner, bot, greedy, client
):
    challenge = running.challenge(owner, bot.current, greedy.current, ladder, deals=2)
    running.advance(challenge, Capacity(workers=1))
    Match.objects.filter(number=0).update(status=Status.FAILED)
    running.advance(challenge, Capacity(workers=1))
    assert "could not play one of its matches" in client.get(challenge.get_absolute_url()).text


def test_a_challenge_through_the_api_ends_with_its_score_and_games(owner, bot, greedy, api_of):
    api, wanted = api_of(owner), {"bot": bot.pk, "opponent": greedy.pk, "ladder": "2p", "deals": 2}
    started = api.post("/api/v1/challenges", wanted, "application/json").json()
    assert (started["state"], started["score"]) == ("running", None)
    run(bot.current.challenges.get(), [1, 2])
    ended = api.get(f"/api/v1/challenges/{started['id']}").json()
    assert (ended["state"], ended["score"], ended["games"]) == ("finished", 1, 4)
    assert len(api.get(f"/api/v1/games?challenge={started['id']}").json()["items"]) == 4


def test_a_comparison_that_only_repeats_games_stops_and_says_why(owner, bot, browser_of):
    challenge = running.compare_with_previous(owner, passed_version(owner))
    while not challenge.series.over:
        for match in Match.objects.due():
            finish(challenge, match, [1, 2])
        Game.objects.update(fingerprint=Cast("rotation", CharField()))
        running.advance(challenge, Capacity(workers=1))
        challenge.series.refresh_from_db()
    assert (challenge.tally.games, challenge.state) == (10, "finished")
    assert challenge.tally.score.low < 0.5
    assert "would only repeat these" in browser_of(owner).get(challenge.get_absolute_url()).text
