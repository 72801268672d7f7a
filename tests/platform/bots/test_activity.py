"""Which version plays, as every page and the API tell it."""

import re

import pytest

from arena.results import GameResult
from hegemon.bots.models import Bot
from hegemon.challenges import running
from hegemon.challenges.models import Challenge
from hegemon.contests import entering, rulings
from hegemon.contests.models import Contest
from hegemon.ladders.models import Entry
from hegemon.queries.bot_activity import activity_of
from hegemon.uploads import owner_actions
from tests.platform.contests import course
from tests.platform.making import passed_version, upload
from tests.platform.uploads.test_checks import playing


def badges(page):
    return re.findall(r'<span class="badge[^"]*">([^<]+)</span>', page.text)


def rest(bot, **where):
    Entry.objects.filter(version__bot=bot, **where).update(rest_reason="It forfeited.")


@pytest.fixture
def contest(staff):
    return course.new_contest(staff)


@pytest.fixture
def ada(contest):
    return course.entrant(contest, "ada")


@pytest.mark.parametrize(
    ("change", "state", "sentence"),
    [
        (lambda bot: rest(bot, ladder__players=3), "playing", "plays on 2 players and 4 players."),
        (rest, "resting", "scout v1 is resting"),
        (owner_actions.withdraw, "withdrawn", "scout is withdrawn"),
        (
            lambda bot: owner_actions.choose_ladders(bot, []),
            "on no ladder",
            "scout v1 is on no ladder",
        ),
    ],
)
def test_every_page_gives_the_same_state(owner, bot, browser_of, api_of, change, state, sentence):
    change(bot)
    browser, address = browser_of(owner), bot.get_absolute_url()
    for page in ("/bots/", "/@owner/", f"{address}versions/", f"{address}v1/"):
        shown = badges(browser.get(page))
        assert state in shown
        assert ("playing" in shown) == (state == "playing")
    assert api_of(owner).get(f"/api/v1/bots/{bot.pk}").json()["state"] == state
    assert browser.get(f"{address}v1/").context["is_live"] == (state == "playing")

    upload(owner)
    for page in ("/bots/", address, f"{address}settings/", f"/bots/new/?bot={bot.pk}"):
        assert sentence in browser.get(page).text
    [message] = browser.post(f"{address}v1/play/", follow=True).context["messages"]
    assert sentence in str(message)


def test_a_withdrawn_bot_offers_no_version_to_play(owner, bot, browser_of):
    passed_version(owner)
    browser, play = browser_of(owner), f"/bots/{bot.pk}/v1/play/"
    pages = [f"/bots/{bot.pk}/versions/", f"/bots/{bot.pk}/v1/"]
    assert all(play in browser.get(page).text for page in pages)
    owner_actions.withdraw(bot)
    assert not any(play in browser.get(page).text for page in pages)


def test_a_choice_made_during_a_check_stays(owner, ladder, worker):
    first = passed_version(owner, ladders=[ladder])
    passed_version(owner)
    upload(owner)
    owner_actions.play_version(first)
    assert worker.work()
    assert playing(first.bot) == [("2p", 1)]

    upload(owner)
    owner_actions.withdraw(first.bot)
    assert worker.work()
    assert playing(first.bot) == []
    owner_actions.enter(first.bot)
    assert playing(first.bot) == [("2p", 4)]


def test_an_upload_that_comes_after_a_choice_replaces_it(owner, ladder):
    first = passed_version(owner, ladders=[ladder])
    owner_actions.play_version(first)
    owner_actions.withdraw(first.bot)
    passed_version(owner)
    assert playing(first.bot) == [("2p", 2)]


@pytest.mark.parametrize("door", ["bot's page", "team's page", "API"])
def test_the_version_that_a_team_goes_back_to_is_graded(contest, ada, browser_of, api_of, door):
    first, _ = course.enter(ada, contest), course.enter(ada, contest)
    if door == "API":
        path, changes = f"/api/v1/bots/{first.bot_id}", {"current_version": 1}
        reply = api_of(ada).patch(path, changes, content_type="application/json")
        assert reply.json()["entry"] == "scout v1"
    elif door == "team's page":
        browser_of(ada).post(f"/contests/course/team/entry/{first.pk}/")
    else:
        browser_of(ada).post(f"/bots/{first.bot_id}/v1/play/")
    assert (course.entry_of(ada, contest), playing(first.bot)) == (first, [("course", 1)])


def test_unpinning_gives_the_place_to_the_latest_upload(contest, ada):
    first, _ = course.enter(ada, contest), course.enter(ada, contest)
    third, team = course.upload(ada, contest), course.place_of(ada, contest).registration
    entering.choose_entry(ada, team, first)
    entering.choose_entry(ada, team, None)
    assert playing(first.bot) == [("course", 2)]
    course.pass_check(third)
    assert (course.entry_of(ada, contest), playing(first.bot)) == (third, [("course", 3)])


def test_a_version_that_only_practises_says_so_to_its_team_alone(contest, ada, browser_of):
    first = course.enter(ada, contest)
    entering.choose_entry(ada, course.place_of(ada, contest).registration, first)
    second = course.enter(ada, contest)
    browser, rival = browser_of(ada), browser_of(course.entrant(contest, "bob"))
    for page in (second.get_absolute_url(), second.bot.get_absolute_url()):
        assert browser.get(page).text.count("scout v2</bdi> is not graded") == 1
        assert "not graded" not in rival.get(page).text
    assert "entry" in badges(browser.get(first.get_absolute_url()))
    assert browser.get(second.get_absolute_url()).context["offered"] == {1, 2}


def test_after_the_deadline_no_other_version_is_offered_or_taken(contest, ada, browser_of):
    first, second = course.enter(ada, contest), course.enter(ada, contest)
    comparison = running.compare_with_previous(ada, second)
    lost = GameResult(ranks=[2, 1], forfeits=[False, False])
    Challenge.objects.update(results=[[lost, lost]] * 100)
    comparison.series.end()
    browser, play = browser_of(ada), f"/bots/{first.bot_id}/v1/play/"
    pages = [comparison.get_absolute_url(), f"/bots/{first.bot_id}/versions/"]
    assert all(play in browser.get(page).text for page in pages)

    course.close(contest)
    assert not any(play in browser.get(page).text for page in pages)
    assert browser.post(play).status_code == 403
    assert (course.entry_of(ada, contest), playing(first.bot)) == (second, [("course", 2)])


def test_a_contest_decides_whether_its_bots_play(contest, staff, ada):
    def state(visitor=ada):
        return activity_of(visitor, Bot.objects.get(pk=version.bot_id)).state

    version, rival = course.upload(ada, contest), course.entrant(contest, "bob")
    assert state() == "no version passed"
    course.pass_check(version)
    rest(version.bot)
    Contest.objects.update(freezes=contest.opens)
    assert (state(), state(rival)) == ("resting", "playing")
    rulings.disqualify(staff, course.place_of(ada, contest), "Copied")
    assert state() == "on no ladder"
    Contest.objects.update(concluded=True)
    assert state() == "finished"


def test_a_house_bot_does_not_name_a_private_contest(contest, greedy, outsider):
    assert str(activity_of(outsider, greedy)).endswith("2 players, 3 players and 4 players.")
