import os
import time

import pytest
from django.core.files.storage import default_storage

from hegemon.accounts.deletion import delete_account
from hegemon.accounts.models import ApiToken, User
from hegemon.bots.models import Bot, Check
from hegemon.challenges import running
from hegemon.contests import entering, teams
from hegemon.lib.refusals import Refused
from hegemon.matches.models import Seat
from sandbox.interface import Limits, run_to_end
from tests.platform.contests import course
from tests.platform.making import finished_match, passed_version, publish, upload


def test_deletion_removes_the_code_and_leaves_opponents_results_whole(
    ladder, owner, outsider, bot, greedy, browser_of, client, django_capture_on_commit_callbacks
):
    rival = passed_version(outsider, "rival")
    finished_match(ladder, [rival, greedy.current])
    game = finished_match(ladder, [rival, bot.current], forfeiting=[1], log="private").games.first()
    challenge = running.challenge(outsider, rival, bot.current, ladder, deals=5)
    unchecked, token = upload(owner), ApiToken.issue(owner, "laptop")
    before = next(line for line in publish(ladder) if line.entry.version == rival)
    own_seats = Seat.objects.filter(bot=bot)
    files = [
        bot.current.source.name,
        unchecked.source.name,
        *own_seats.values_list("log", flat=True),
    ]

    with django_capture_on_commit_callbacks(execute=True):
        browser_of(owner).post("/account/delete/", {"proof": "owner's password"})

    assert not User.objects.filter(username="owner").exists()
    assert ApiToken.use(token) is None
    assert [name for name in files if default_storage.exists(name)] == []
    assert set(own_seats.values_list("log", "failure")) == {("", None)}
    assert not Check.objects.unfinished().exists()
    challenge.series.refresh_from_db()
    assert challenge.state == "stopped"

    table = {line.entry.version.bot: line for line in publish(ladder)}
    assert bot not in table
    assert (table[rival.bot].games, table[rival.bot].elo) == (4, before.elo)
    assert "private" in browser_of(outsider).get(f"/games/{game.pk}/frames/logs/0").text
    for path in (bot.get_absolute_url(), unchecked.get_absolute_url(), f"/api/v1/bots/{bot.pk}"):
        assert client.get(path).status_code == 200
    assert Bot.objects.get(pk=bot.pk).owner_name.startswith("deleted")


def test_the_page_and_the_message_say_which_copies_stay(owner, bot, browser_of):
    browser = browser_of(owner)
    before = browser.get("/account/delete/").text
    after = browser.post("/account/delete/", {"proof": "owner's password"}, follow=True).text
    for page in (before, after):
        assert "stay in the site&#x27;s backups" in page


def test_a_worker_removes_the_builds_that_no_living_version_needs(owner, outsider, worker):
    built_bots, _ = worker.worker_sandbox.built_bots()

    def build(user, code):
        version = upload(user, source=code, name=code[-3:])
        return version, built_bots.contestant(version, "civ").program

    def sweep(seconds_later):
        for folder in own.folder.parent.iterdir():
            os.utime(folder, (time.time() - seconds_later,) * 2)
        worker.worker_sandbox.sweep()
        return [folder.exists() for folder in (own.folder, shared.folder, unclaimed)]

    def output(program):
        said = bytearray()
        run_to_end(built_bots.sandbox.start(program, Limits()), 20, said.extend, said.extend)
        return said

    (_, own), (_, shared) = build(owner, "print(1) # own"), build(owner, "print(2) # two")
    build(outsider, "print(2) # two")
    (unclaimed := own.folder.with_name("left-by-an-earlier-release")).mkdir()
    assert output(own) == b"1\n"
    assert sweep(60) == [True, True, True]
    delete_account(owner)
    assert sweep(60) == [False, True, True]
    assert not built_bots.sandbox._idle
    assert sweep(4000) == [False, True, False]
    assert output(build(outsider, "print(1) # own")[1]) == b"1\n"


def test_a_store_that_cannot_delete_does_not_stop_the_deletion(
    owner, bot, monkeypatch, caplog, django_capture_on_commit_callbacks
):
    def fail(_):
        raise OSError("read-only store")

    monkeypatch.setattr(default_storage, "delete", fail)
    with django_capture_on_commit_callbacks(execute=True):
        delete_account(owner)
    assert not bot.versions.get().source
    assert "read-only store" in caplog.text


def test_a_wrong_password_deletes_nothing_and_cannot_be_guessed_at(owner, browser_of):
    browser = browser_of(owner)
    tries = [browser.post("/account/delete/", {"proof": "owner"}).status_code for _ in range(6)]
    assert tries == [200] * 5 + [429]
    assert User.objects.filter(username="owner").exists()


def test_a_newcomer_who_takes_the_name_gets_none_of_the_bots(owner, bot):
    delete_account(owner)
    assert upload(User.objects.create_user("owner")).bot != bot


def test_a_team_keeps_its_bots_until_its_last_member_leaves(staff):
    contest = course.new_contest(staff, team_size=2)
    ada, bob = course.entrant(contest, "ada"), course.entrant(contest, "bob")
    version = course.enter(ada, contest)
    teams.join_team(bob, course.place_of(ada, contest).registration)

    delete_account(ada)
    assert course.entry_of(bob, contest) == version
    assert Bot.objects.get(pk=version.bot_id).owner_name.startswith("team")
    delete_account(bob)
    version.refresh_from_db()
    assert not version.source
    assert not any(entering.entries(contest).values())
    assert not contest.members.exists()


def test_a_rosters_line_stays_but_its_old_link_is_spent(staff, outsider):
    member = course.new_contest(staff).members.create(name="Ada Lovelace")
    link = member.invitation
    teams.claim(outsider, member)
    delete_account(outsider)
    member.refresh_from_db()
    assert (member.user, member.name) == (None, "Ada Lovelace")
    assert member.invitation != link


def test_the_last_of_the_staff_cannot_leave(staff):
    with pytest.raises(Refused, match="only staff account"):
        delete_account(staff)
    User.objects.create_superuser("deputy")
    delete_account(staff)


def test_deleting_in_the_admin_removes_the_code_too(owner, bot, staff, browser_of):
    browser_of(staff).post(f"/admin/accounts/user/{owner.pk}/delete/", {"post": "yes"})
    assert not bot.versions.get().source
