import re
from datetime import UTC, datetime

import pytest

from hegemon.contests import setup, teams
from hegemon.contests.models import Contest
from hegemon.lib.refusals import Refused
from hegemon.web.contests.forms import NewContestForm
from tests.platform import making

from . import course

FORM = {
    "act": "save",
    "name": "Games 101",
    "slug": "games",
    "page": "Beat **greedy**. <script>alert(1)</script>",
    "is_private": "on",
    "opens": "2027-04-01T09:00",
    "deadline": "2027-07-31T23:59",
    "time_zone": "Asia/Tokyo",
    "team_size": 2,
    "players": 3,
    "move_ms": 50,
    "bank_ms": 0,
    "memory_mib": 128,
    "upload_mib": 1,
    "languages": ["python"],
}


def test_staff_make_a_contest_whose_times_are_in_the_zone_that_they_name(staff, browser_of):
    browser = browser_of(staff)
    browser.post("/contests/new/", FORM)
    contest = Contest.objects.get()
    assert contest.deadline == datetime(2027, 7, 31, 14, 59, tzinfo=UTC)
    assert (contest.ladder.players, contest.ladder.move_ms, contest.ladder.is_open) == (
        3,
        50,
        False,
    )
    assert contest.ladder.entries.filter(version__bot__name="house:greedy", active=True).exists()
    assert list(contest.organisers.all()) == [staff]
    assert 'value="2027-07-31T23:59"' in browser.get("/contests/games/settings/").text
    page = browser.get("/contests/games/").text
    assert "<strong>greedy</strong>" in page
    assert "<script>alert" not in page


def test_a_refusal_keeps_what_was_typed(staff, browser_of):
    browser = browser_of(staff)
    for wrong, message in [
        ({"slug": "2p"}, "has the address"),
        ({"deadline": "2027-03-01T09:00"}, "must be after the opening"),
    ]:
        reply = browser.post("/contests/new/", FORM | wrong)
        assert reply.status_code == 400
        assert message in reply.text
        assert "Beat **greedy**" in reply.text
    assert not Contest.objects.exists()


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"slug": "new"}, "address is taken"),
        ({"deadline": "9999-12-31T23:59"}, "Give a year"),
        ({"deadline": "2027-11-07T01:30", "time_zone": "America/New_York"}, "clocks change"),
        ({"time_zone": "../etc"}, "Select a valid choice"),
        ({"bank_ms": 10**30}, "less than or equal to 600000"),
        ({"name": "a\x1b[2J"}, "control character"),
        ({"languages": []}, "at least one language"),
    ],
)
def test_a_bad_term_is_named(db, wrong, message):
    assert message in NewContestForm(FORM | wrong).errors.as_text()


def test_saving_the_settings_does_not_shave_the_seconds_off_a_deadline(contest, desk):
    desk.post("/contests/course/now/close/")
    contest.refresh_from_db()
    closed = contest.deadline
    desk.post("/contests/course/now/close/")
    times = {"opens": "2020-01-01T00:00", "deadline": f"{closed:%FT%R}", "time_zone": "UTC"}
    assert desk.post("/contests/course/settings/", FORM | times).status_code == 302
    contest.refresh_from_db()
    assert (contest.deadline, contest.phase) == (closed, "closed")
    log = desk.get("/contests/course/log/?q=deadline").text
    assert log.count("changed the deadline from <time") == 1


def test_terms_that_results_rest_on_cannot_change_under_them(contest, teacher, ada):
    course.enter(ada, contest)
    with pytest.raises(Refused, match="table size"):
        setup.change(teacher, contest, {"players": 3})
    setup.change(teacher, contest, {"move_ms": 500})
    course.add_milestone(contest)
    course.close(contest)
    course.advance(contest)
    with pytest.raises(Refused, match="Grading has begun"):
        setup.change(teacher, contest, {"move_ms": 5})
    assert Contest.objects.get().ladder.move_ms == 500


def test_organisers_add_each_other_and_the_last_one_stays(contest, teacher, desk, ada, browser_of):
    def add(username):
        form = {"act": "add-organiser", "username": username}
        return desk.post("/contests/course/settings/", form)

    assert "No account is called" in add("nobody").text
    leave = f"/contests/course/organisers/{teacher.pk}/remove/"
    assert "needs an organiser" in desk.post(leave).text
    add("ADA")
    desk.post(leave)
    assert desk.get("/contests/course/").status_code == 404
    assert browser_of(ada).get("/contests/course/people/").status_code == 200


def test_a_contest_made_by_mistake_can_be_deleted_and_made_again(contest, teacher, desk, ada):
    teams.name_team(ada, contest, "Owls")
    course.add_milestone(contest)
    making.publish(contest.ladder)
    desk.post("/contests/course/delete/")
    assert not ada.teams.exists()
    assert not course.new_contest(teacher).members.exists()


def test_an_old_tab_saves_only_what_was_edited_in_it(staff, browser_of):
    browser, settings = browser_of(staff), "/contests/games/settings/"
    form = FORM | {"opens": "2020-01-01T00:00", "deadline": "2150-01-01T00:00"}
    browser.post("/contests/new/", form)
    shown = re.search(r'name="shown" value="([^"]+)"', browser.get(settings).text)[1]
    browser.post("/contests/games/now/close/")
    browser.post("/contests/games/now/freeze/")
    setup.change(staff, Contest.objects.get(), {"move_ms": 70, "languages": ["c"]})

    in_utc = {"opens": "2019-12-31T15:00", "deadline": "2149-12-31T15:00", "time_zone": "UTC"}
    browser.post(settings, form | in_utc | {"shown": shown, "page": "Edited", "is_private": ""})
    contest = Contest.objects.get()
    assert (contest.page, contest.is_private) == ("Edited", False)
    assert (contest.phase, contest.is_frozen) == ("closed", True)
    assert (contest.ladder.move_ms, contest.languages) == (70, ["c"])
