import pytest

from arena.starters import starter_files
from hegemon.bots.models import Check
from hegemon.ladders.models import Entry, Ladder
from hegemon.uploads import owner_actions
from hegemon.uploads.checks import run_check
from tests import bots
from tests.platform.making import passed_version, upload

TWO_PLAYERS_ONLY = bots.source(decide=f"me, you = message['view']['players']\n{bots.ANSWER}")


def playing(bot):
    active = Entry.objects.filter(version__bot=bot, active=True)
    return sorted(active.values_list("ladder__slug", "version__number"))


def test_a_version_enters_the_open_ladders_only_once_it_passes(owner, worker):
    version = upload(owner)
    assert playing(version.bot) == []
    assert worker.work()
    assert playing(version.bot) == [("2p", 1), ("3p", 1), ("4p", 1)]


def test_a_version_that_fails_has_a_report_and_the_previous_one_plays_on(owner, bot, worker):
    version = upload(owner, source=bots.source(before="import pandas"))
    worker.work()
    version.refresh_from_db()
    assert version.status == "failed"
    assert "imports pandas" in version.report.cure
    assert playing(bot) == [("2p", 1), ("3p", 1), ("4p", 1)]


@pytest.mark.parametrize(("players", "seat"), [(2, 0), (3, 1)])
def test_a_version_that_crashes_in_only_one_seat_does_not_pass(owner, bot, worker, players, seat):
    crash = f"assert (message['players'], message['seat']) != {players, seat}\nsay(ready=True)"
    version = upload(owner, source=bots.source(start=crash))
    worker.work()
    version.refresh_from_db()
    assert f"{players}-player game, in seat {seat}, the bot crashed" in version.report.summary
    assert playing(bot) == [("2p", 1), ("3p", 1), ("4p", 1)]


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        (
            starter_files("javascript", "civ")["main.js"].decode(),
            "looks like JavaScript, but it was",
        ),
        ("import sys\nprint(", "the first error"),
    ],
    ids=["javascript", "python"],
)
def test_code_in_another_language_gets_a_hint(owner, worker, code, advice):
    version = upload(owner, source=code)
    worker.work()
    version.refresh_from_db()
    assert advice in version.report.cure


def test_a_log_with_nul_in_it_can_be_stored(owner, worker):
    version = upload(owner, source=bots.source(before=r"sys.exit('a\0b')"))
    worker.work()
    version.refresh_from_db()
    assert version.report.log == r"a\x00b"


def test_the_later_of_two_uploads_plays_whichever_passes_first(owner, ladder, worker):
    bot = upload(owner, ladders=[ladder]).bot
    upload(owner)
    built_bots, _ = worker.worker_sandbox.built_bots()
    for check in Check.objects.order_by("-id"):
        assert check.claim("test")
        run_check(check, built_bots)
    assert playing(bot) == [("2p", 2)]


def test_a_new_table_size_is_checked_before_it_is_played(owner, ladder, worker):
    good = passed_version(owner, "good", ladders=[ladder])
    narrow = passed_version(owner, "narrow", TWO_PLAYERS_ONLY, ladders=[ladder])
    for version in (good, narrow):
        owner_actions.choose_ladders(version.bot, Ladder.objects.filter(players__lte=3))
        assert playing(version.bot) == [("2p", 1)]
        worker.work()

    assert playing(good.bot) == [("2p", 1), ("3p", 1)]
    assert playing(narrow.bot) == [("2p", 1)]
    narrow.refresh_from_db()
    assert (narrow.status, narrow.report.players) == ("passed", 3)
    assert not worker.work()


def test_an_owner_can_withdraw_come_back_and_return_to_an_earlier_version(owner, ladder):
    first = passed_version(owner, ladders=[ladder])
    second = passed_version(owner)
    assert second.entries.get().predecessor == first

    owner_actions.withdraw(first.bot)
    assert playing(first.bot) == []
    owner_actions.enter(first.bot)
    assert playing(first.bot) == [("2p", 2)]
    owner_actions.play_version(first)
    assert playing(first.bot) == [("2p", 1)]
