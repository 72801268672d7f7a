import io

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from arena.bundles.bundle import BundleLimits
from arena.starters import starter_zip
from hegemon.bots.built_bots import BuiltBots
from hegemon.bots.models import Bot, Check, Version
from hegemon.contests import entering
from hegemon.jobs.models import Presence, Role, Trust
from hegemon.lib.refusals import Refused, TooFast
from hegemon.operations.hosting import add_game
from hegemon.uploads import owner_actions, receiving
from tests import bots
from tests.arena.bundles.archives import zipped
from tests.platform.contests import course
from tests.platform.making import passed_version, upload


def test_a_name_that_one_owns_gets_a_new_version_however_it_is_spelled(owner, outsider):
    first, second = upload(owner, "Café  bot"), upload(owner, " CAFE\u0301 bot")
    assert (second.bot, second.number, second.bot.name) == (first.bot, 2, "Café bot")
    assert upload(outsider, "Café bot").bot != first.bot


@pytest.mark.parametrize("name", ["", " ", "x" * 61, "nul\0", "\x1b[2J", "a\u202eb", "House:me"])
def test_a_name_that_could_mislead_or_break_is_refused(owner, name):
    with pytest.raises(Refused, match="name"):
        upload(owner, name)


def test_a_bad_upload_names_the_cause_and_leaves_no_trace(owner):
    with pytest.raises(Refused, match="empty"):
        receiving.upload(owner, "scout", io.BytesIO(), "main.py")
    assert not Bot.objects.filter(name="scout").exists()


def test_uploads_are_limited_for_each_user(owner, outsider, settings):
    settings.UPLOADS_PER_HOUR = 2
    upload(owner), upload(owner), upload(outsider)
    with pytest.raises(TooFast, match=r"2 uploads an hour\. Try again in 60 minutes"):
        upload(owner)


def test_bots_are_limited_for_each_owner_and_withdrawn_ones_do_not_count(owner, settings):
    settings.BOTS_PER_OWNER = 1
    first = upload(owner, "one")
    with pytest.raises(Refused, match="limit is 1 bot "):
        upload(owner, "two")
    owner_actions.withdraw(first.bot)
    upload(owner, "two")
    with pytest.raises(Refused, match="limit is 1 bot "):
        owner_actions.enter(first.bot)


def test_old_sources_are_let_go_but_not_the_one_that_plays_or_the_last_that_passed(
    owner, settings, django_capture_on_commit_callbacks
):
    settings.VERSIONS_KEPT = 2
    first, _, third, _ = (passed_version(owner) for _ in range(4))
    owner_actions.play_version(third)
    with django_capture_on_commit_callbacks(execute=True):
        upload(owner), upload(owner)
    kept = first.bot.versions.exclude(source="").values_list("number", flat=True)
    assert sorted(kept) == [3, 4, 5, 6]
    with pytest.raises(Refused, match="no longer kept"):
        owner_actions.play_version(first)


def test_an_oversize_upload_is_refused_before_it_is_parsed(owner, api_of, settings):
    settings.BUNDLE_LIMITS = BundleLimits(upload_mib=1)
    reply = api_of(owner).post("/api/v1/bots", {"name": "big", "file": io.BytesIO(bytes(3 << 20))})
    assert reply.status_code == 413
    assert "3 MiB, and the limit is 1 MiB" in reply.json()["detail"]


def test_a_store_that_fails_is_not_the_authors_fault(owner, monkeypatch):
    def fail(*_):
        raise OSError("disk full")

    monkeypatch.setattr(default_storage, "save", fail)
    with pytest.raises(Refused, match="no fault of yours"):
        upload(owner)
    assert not Check.objects.exists()


def test_a_site_that_cannot_confine_takes_only_staffs_bots_and_says_so(owner, staff, client):
    Presence.objects.create(name="w", role=Role.WORKER, confined=False, least_trust=Trust.STAFF)
    with pytest.raises(Refused, match="HEGEMON_ALLOW_UNCONFINED"):
        upload(owner)
    assert upload(staff).status == Version.Verdict.CHECKING
    assert "cannot confine bots" in client.get("/").text


def test_an_upload_goes_to_the_game_that_it_names(owner, api_of, browser_of):
    def starter():
        return {"file": io.BytesIO(starter_zip("python", "connect_four"))}

    api, form = api_of(owner), {"name": "c4"}
    assert "no game 'connect_four'" in api.post("/api/v1/bots", form | starter()).json()["detail"]
    add_game("connect_four")
    assert api.post("/api/v1/bots", form | starter()).json()["game"] == "connect_four"
    for other in ({"game": "civ"}, {"ladders": "2p"}):
        refusal = api.post("/api/v1/bots", form | starter() | other).json()["detail"]
        assert "This bot is for connect_four, not civ." in refusal
    page = browser_of(owner).post(reverse("upload"), form | starter())
    assert "You already have a bot named c4" in page.text
    assert [str(version) for version in Version.objects.filter(uploaded_by=owner)] == ["c4 v1"]


def test_a_contest_refuses_a_bot_for_another_game(staff):
    contest, file = course.new_contest(staff), io.BytesIO(starter_zip("python", "hives"))
    with pytest.raises(Refused, match="for hives, not civ"):
        entering.upload(course.entrant(contest, "ada"), contest, "bees", file, "bees.zip")


def test_a_stored_bot_plays_whatever_its_game_line_says(bot, local_sandbox):
    files = {"main.py": bots.source(), "hegemon.toml": "game = Carta Impera"}
    bot.current.source = default_storage.save("sources/old.zip", io.BytesIO(zipped(files)))
    assert BuiltBots(local_sandbox).contestant(bot.current, "civ").name == "scout v1"
