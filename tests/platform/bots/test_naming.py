from html import unescape

import pytest
from django.utils.html import strip_tags

from hegemon.bots import naming
from hegemon.bots.models import Bot
from hegemon.challenges import running
from hegemon.contests.models import Contest
from hegemon.lib.refusals import Refused
from tests import bots
from tests.platform.contests import course
from tests.platform.making import finished_match, passed_version, publish, upload

CODE = {"code": bots.source(before="# new")}


def own(user):
    return sorted(
        (bot.name, bot.versions.count()) for bot in Bot.objects.filter(owner__members=user)
    )


@pytest.mark.parametrize("in_contest", [False, True])
def test_the_form_for_a_new_bot_asks_before_it_replaces_one(staff, browser_of, in_contest):
    contest = course.new_contest(staff)
    ada = course.entrant(contest, "ada")
    course.upload(ada, contest, "Caesar") if in_contest else upload(ada, "Caesar")
    browser, address = browser_of(ada), "/bots/new/?contest=course" if in_contest else "/bots/new/"
    assert '<div id="replace" hidden>' in browser.get(address).text

    reply = browser.post(address, CODE | {"name": " caesar"})
    assert (reply.status_code, own(ada)) == (409, [("Caesar", 1)])
    for part in ("already have a bot named Caesar", '<div id="replace">', "# new"):
        assert part in reply.text
    browser.post(address, CODE | {"name": "caesar", "replace": "on"})
    assert own(ada) == [("Caesar", 2)]


def test_a_new_name_in_the_new_version_form_renames_the_bot(owner, teammate, bot, browser_of):
    upload(owner, "other")
    browser, address = browser_of(teammate), f"/bots/new/?bot={bot.pk}"
    assert "another bot named other" in browser.post(address, CODE | {"name": "OTHER"}).text
    assert own(teammate) == [("other", 1), ("scout", 1)]
    browser.post(address, CODE | {"name": "ranger"})
    assert own(teammate) == [("other", 1), ("ranger", 2)]


def test_a_refused_upload_renames_nothing(owner, bot, browser_of, settings):
    browser_of(owner).post(f"/bots/{bot.pk}/withdraw/")
    settings.BOTS_PER_OWNER = 0
    reply = browser_of(owner).post(f"/bots/new/?bot={bot.pk}", CODE | {"name": "ranger"})
    assert own(owner) == [("scout", 1)]
    assert "A new version of <bdi>scout<" in reply.text


@pytest.mark.parametrize(
    ("name", "status", "result"),
    [
        ("Scout", 200, "Scout"),
        ("OTHER", 409, "scout"),
        ("house:x", 400, "scout"),
        ("", 400, "scout"),
    ],
)
@pytest.mark.parametrize("door", ["page", "API"])
def test_renaming(owner, bot, browser_of, api_of, door, name, status, result):
    upload(owner, "other")
    if door == "API":
        path = f"/api/v1/bots/{bot.pk}"
        reply = api_of(owner).patch(path, {"name": name}, content_type="application/json")
        assert reply.status_code == status
    else:
        reply = browser_of(owner).post(f"/bots/{bot.pk}/rename/", {"name": name}, follow=True)
        assert ("Its name is now" in reply.text) == (status == 200)
    assert Bot.objects.get(pk=bot.pk).name == result


def test_a_concluded_contest_keeps_its_names(staff):
    contest = course.new_contest(staff)
    version = course.enter(course.entrant(contest, "ada"), contest)
    Contest.objects.update(concluded=True)
    with pytest.raises(Refused, match="concluded"):
        naming.rename(Bot.objects.get(pk=version.bot_id), "ranger")


def test_bots_of_one_name_are_told_apart(ladder, owner, outsider, client):
    mine, theirs = passed_version(owner, "master"), passed_version(outsider, "master")
    house = Bot.objects.get(name="house:master").current
    finished_match(ladder, [mine, house])
    game = finished_match(ladder, [mine, theirs]).games.first()
    publish(ladder)
    challenge = running.challenge(owner, mine, theirs, ladder, deals=1)

    def words(path):
        return unescape(strip_tags(client.get(path).text))

    bot = mine.bot.get_absolute_url()
    pages = [f"{bot}games/", f"{bot}challenges/", challenge.get_absolute_url()]
    for path in ["/games/", game.get_absolute_url(), *pages]:
        assert "master v1 (owner)" in words(path), path
        assert "master v1 (outsider)" in words(path), path
    grid = client.get(ladder.get_absolute_url()).text.partition('class="head-to-head"')[2]
    grid = grid.partition("</table>")[0]
    assert grid.count("<bdi>house:master</bdi>") == 2
    assert "<bdi>master (outsider)</bdi>" in grid
