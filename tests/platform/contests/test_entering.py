from datetime import timedelta

import pytest
from django.utils import timezone

from hegemon import access
from hegemon.contests import entering, rulings, setup, teams
from hegemon.lib.refusals import Refused
from hegemon.uploads import receiving

from . import course
from .course import HOUR, enter, entry_of, place_of


def test_the_entry_is_the_latest_that_passed_unless_the_team_chooses(contest, ada, browser_of):
    first, second = enter(ada, contest), enter(ada, contest, "other")
    unchecked = course.upload(ada, contest)
    assert entry_of(ada, contest) == second
    assert list(first.bot.ladders.all()) == [contest.ladder]

    browser = browser_of(ada)
    assert "has not passed" in browser.post(f"/contests/course/team/entry/{unchecked.pk}/").text
    browser.post(f"/contests/course/team/entry/{first.pk}/")
    course.pass_check(unchecked)
    assert entry_of(ada, contest) == first
    browser.post("/contests/course/team/entry/")
    assert entry_of(ada, contest) == unchecked


def test_what_counts_is_when_an_upload_arrived_and_not_when_its_check_ended(contest, ada):
    earlier = enter(ada, contest)
    last = course.upload(ada, contest)
    course.close(contest)
    assert entry_of(ada, contest) == earlier
    assert list(entering.unsettled(contest).values()) == ["has an upload whose check is not over"]
    course.pass_check(last)
    assert (entry_of(ada, contest), entering.unsettled(contest)) == (last, {})
    with pytest.raises(Refused, match="The deadline was"):
        course.upload(ada, contest)
    with pytest.raises(Refused, match="The deadline was"):
        entering.choose_entry(ada, place_of(ada, contest).registration, earlier)


def test_an_upload_at_the_very_deadline_counts_and_none_after(contest, teacher, ada):
    first, second = enter(ada, contest), enter(ada, contest)
    setup.change(teacher, contest, {"deadline": second.uploaded})
    assert entry_of(ada, contest) == second
    setup.change(teacher, contest, {"deadline": second.uploaded - timedelta(microseconds=1)})
    assert entry_of(ada, contest) == first


def test_an_extension_is_for_one_team_and_can_be_taken_back(contest, teacher, ada, bob):
    course.close(contest)
    with pytest.raises(Refused, match="must end after the deadline"):
        rulings.extend(teacher, place_of(ada, contest), contest.deadline)
    rulings.extend(teacher, place_of(ada, contest), timezone.now() + HOUR, "was ill")
    late = enter(ada, contest)
    assert entry_of(ada, contest) == late
    with pytest.raises(Refused, match="The deadline was"):
        course.upload(bob, contest)
    assert contest.acts.filter(what__startswith="extended", what__endswith="was ill").exists()
    rulings.extend(teacher, place_of(ada, contest), None)
    assert entry_of(ada, contest) is None


def test_a_contest_takes_only_its_people_and_languages_once_it_opens(
    contest, teacher, ada, outsider
):
    with pytest.raises(Refused, match="Follow an invitation"):
        course.upload(outsider, contest)
    setup.change(teacher, contest, {"languages": ["rust"]})
    contest.refresh_from_db()
    with pytest.raises(Refused, match="allows: Rust"):
        course.upload(ada, contest)
    contest.opens = timezone.now() + HOUR
    with pytest.raises(Refused, match="opens at"):
        course.upload(ada, contest)


def test_teammates_share_bots_and_cannot_walk_off_with_them(contest, ada, bob, browser_of):
    browser_of(ada).post("/contests/course/team/", {"name": "Owls"})
    owls = place_of(ada, contest).registration
    link = f"/contests/course/team/join/{owls.invitation}/"
    assert link in browser_of(ada).get("/contests/course/team/").text
    browser_of(bob).post(link)
    cleo = course.entrant(contest, "cleo")
    assert "Owls is full" in browser_of(cleo).post(link).text
    assert (
        "already a team" in browser_of(cleo).post("/contests/course/team/", {"name": "OWLS"}).text
    )

    version = enter(ada, contest)
    assert enter(bob, contest).bot == version.bot
    assert access.may_inspect(bob, version.bot)
    version.bot.source_is_public = True
    assert not access.may_read_source(cleo, version.bot)
    assert "only an organiser" in browser_of(bob).post("/contests/course/team/leave/").text


def test_a_team_that_loses_its_members_loses_its_entry_until_one_returns(
    contest, teacher, ada, bob
):
    version = enter(ada, contest)
    former = place_of(ada, contest).registration
    teams.move(teacher, place_of(ada, contest), teams.registration_of(bob, contest))
    assert former not in entering.entries(contest)
    assert not version.entries.get().active
    assert not access.owns(ada, version.bot)
    teams.move(teacher, place_of(ada, contest), former)
    assert entry_of(ada, contest) == version
    assert version.entries.get().active


def test_an_upload_that_a_disqualification_overtakes_stays_off_the_ladder(
    contest, teacher, ada, monkeypatch
):
    def overtaken(*arguments, store=receiving.upload, **options):
        rulings.disqualify(teacher, place_of(ada, contest), "Copied")
        return store(*arguments, **options)

    monkeypatch.setattr(receiving, "upload", overtaken)
    assert not enter(ada, contest).entries.exists()


def test_on_a_contests_pages_the_masthead_uploads_to_the_contest(contest, ada, browser_of):
    assert '?contest=course">Upload<' in browser_of(ada).get("/contests/course/team/").text
    assert '/">Upload<' in browser_of(ada).get("/").text
