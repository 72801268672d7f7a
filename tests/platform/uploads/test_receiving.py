import io

import pytest
from django.core.files.storage import default_storage

from arena.bundles import BundleLimits
from hegemon.bots.models import Bot, Check, Version
from hegemon.jobs.models import Presence, Role, Trust
from hegemon.lib.refusals import Refused, TooFast
from hegemon.uploads import owner_actions, receiving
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
