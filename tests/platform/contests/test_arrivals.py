"""Lateness follows from what a download says and from the terms now in force."""

from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from hegemon.accounts.models import User
from hegemon.bots.models import Version
from hegemon.contests import arrivals, finals, grades, rulings, setup, weighting
from hegemon.contests.models import Contest, Submission
from hegemon.lib.refusals import Refused
from tests import bots
from tests.platform.tournaments import cast, playing

from . import course
from .test_conclusion import column
from .test_loading import load, preview

DAY = timedelta(days=1)
DUE, DEADLINE = datetime(2026, 3, 10, tzinfo=UTC), datetime(2026, 3, 13, tzinfo=UTC)
ARRIVALS = "/contests/course/people/arrivals/"
MOODLE = "%s_1%d_assignsubmission_file/main.py"


def code(remark):
    return f"# {remark}\n{bots.source()}"


def moodle(*remarks, names=("Ada Li", "Bo Ng")):
    return {MOODLE % (names[at], at): code(remark) for at, remark in enumerate(remarks)}


def brightspace(name, day, remark="", hour="900 AM"):
    return {f"{len(name)}-9 - {name} - Mar {day}, 2026 {hour}/main.py": code(remark or day)}


@pytest.fixture
def contest(teacher, desk):
    contest = course.new_contest(teacher, team_size=2, opens=DUE - 30 * DAY, deadline=DEADLINE)
    course.enrol(desk, "Name,ID\nAda Li,1\nBo Ng,2")
    weighting.change(teacher, contest, {}, {course.add_milestone(contest, deals=1).pk: 10})
    return contest


@pytest.fixture
def hand_in(contest, desk):
    def hand_in(files, **typed):
        reply = load(desk, preview(desk, files), **typed)
        if "Nothing has changed yet" in reply.text:
            reply = course.confirm(desk, reply)
        course.check_all()
        return reply

    return hand_in


def penalise(contest, due=DUE):
    weighting.change(contest.organisers.get(), contest, {"due": due, "late_percent": 10}, {})


def extend(contest, until):
    rulings.extend(contest.organisers.get(), contest.members.get(student_id="1"), until)


def outcomes(contest):
    course.measure(contest)
    return [(line.status, line.days_late, line.total) for line in grades.lines(contest)]


def remarks(contest):
    contest.refresh_from_db()
    entries = (line.entry for line in grades.lines(contest))
    return [entry and course.source_of(entry).split()[1] for entry in entries]


def answer(desk, address=ARRIVALS, **by_kind):
    first = desk.get(address).context["submissions"][0]
    sent = {f"{kind}-{first.pk}": value for kind, value in by_kind.items()}
    assert desk.post(address, {"time_zone": "UTC"} | sent).status_code == 302


def test_on_time_stays_so_whatever_the_terms_become(contest, hand_in):
    extend(contest, DEADLINE + 5 * DAY)
    hand_in(moodle("a", "b"), is_on_time="on")
    penalise(contest)
    extend(contest, None)
    assert outcomes(contest) == [("final", 0, 10)] * 2
    assert column(contest, "Arrived (UTC)") == ["on time"] * 2


def test_a_grade_that_needs_a_time_waits_for_the_organiser(contest, desk, hand_in):
    penalise(contest)
    assert "When did these arrive?" in hand_in(moodle("a", "b")).text
    assert outcomes(contest) == [("provisional", None, None)] * 2
    assert "2 grades cannot be finished" in desk.get("/contests/course/grades/").text
    assert "Ada Li has a submission that has no time." in rulings.obstacles_to_conclusion(contest)
    with pytest.raises(Refused, match="First answer"):
        finals.frozen_entries(contest)

    late, other = Submission.objects.order_by("pk")
    sent = {"time_zone": "Asia/Tokyo", "rest": "", f"timing-{other.pk}": ""}
    assert "in the future" in desk.post(ARRIVALS, sent | {f"time-{late.pk}": "2199-01-01"}).text
    desk.post(ARRIVALS, sent | {f"time-{late.pk}": "2026-03-11T09:01"})
    hand_in(moodle("a", "b"))
    assert outcomes(contest) == [("final", 2, 8), ("final", 0, 10)]


def test_nothing_is_asked_about_what_was_loaded_in_time(contest, hand_in):
    extend(contest, timezone.now() + DAY)
    hand_in(moodle("a"))
    assert not arrivals.questions(contest)
    extend(contest, None)
    assert (remarks(contest), len(arrivals.questions(contest))) == (["a", None], 1)


def test_canvass_late_is_asked_about_until_canvas_takes_it_back(contest, desk, hand_in):
    penalise(contest)
    hand_in({"liada_LATE_1_801_main.py": code("a"), "ngbo_LATE_2_802_main.py": code("b")})
    desk.post(ARRIVALS, {"time_zone": "UTC", "rest": "", "timing-1": "", "timing-2": ""})
    assert outcomes(contest) == [("provisional", None, None)] * 2
    answer(desk, time="2026-03-12T12:00")
    hand_in({"liada_LATE_1_801_main.py": code("a"), "ngbo_2_802_main.py": code("b")})
    assert outcomes(contest) == [("final", 3, 7), ("final", 0, 10)]


def test_an_attempt_after_the_deadline_counts_only_with_an_extension(contest, hand_in):
    penalise(contest)
    hand_in(brightspace("Ada Li", 9) | brightspace("Ada Li", 27) | brightspace("Bo Ng", 27))
    assert remarks(contest) == ["9", None]
    assert outcomes(contest) == [("final", 0, 10), ("too late", 0, 0)]
    assert "submission v2 arrived after the deadline" in column(contest, "Notes")[0]
    extend(contest, DEADLINE + 4 * DAY)
    assert remarks(contest) == ["9", None]
    extend(contest, DEADLINE + 15 * DAY)
    assert remarks(contest) == ["27", None]


def test_only_the_contests_own_zone_says_how_a_download_is_read(contest, desk, hand_in):
    penalise(contest)
    hand_in(brightspace("Ada Li", 10, hour="800 AM"))
    address = "/contests/course/settings/"
    sent = {each.name: each.value() or "" for each in desk.get(address).context["form"]}
    sent |= {"act": "save", "bank_ms": contest.ladder.bank_ms, "time_zone": "Asia/Tokyo"}
    sent |= {"opens": "2026-02-08T09:00", "deadline": "2026-03-13T09:00"}
    assert desk.post(address, sent).status_code == 302
    assert outcomes(contest)[0] == ("final", 1, 9)

    warning = desk.post(address, sent | {"own_zone": "Asia/Tokyo"})
    assert ("Ada Li", "total", "9", "10") in course.effects(warning)
    course.confirm(desk, warning)
    assert outcomes(contest)[0] == ("final", 0, 10)
    assert contest.acts.filter(what="changed the time zone from UTC to Asia/Tokyo")


@pytest.mark.parametrize("is_team_first", [True, False])
@pytest.mark.parametrize("handed_in", [("works", "broken"), ("broken", "works")])
def test_a_teammates_broken_submission_shuts_out_no_working_one(
    contest, desk, hand_in, handed_in, is_team_first
):
    steps = [
        lambda: course.enrol(desk, "Name,ID,Team\nAda Li,1,Owls\nBo Ng,2,Owls"),
        lambda: hand_in(moodle(*handed_in), is_on_time="on"),
    ]
    for step in steps if is_team_first else reversed(steps):
        step()
    assert remarks(contest) == ["works"] * 2
    assert outcomes(contest) == [("final", 0, 10)] * 2


def test_the_organiser_says_which_of_two_teammates_submissions_counts(contest, desk, hand_in):
    course.enrol(desk, "Name,ID,Team\nAda Li,1,Owls\nBo Ng,2,Owls")
    hand_in(moodle("a", "b"), is_on_time="on")
    assert "the last is not known" in column(contest, "Notes")[0]
    answer(desk, timing="void")
    assert (remarks(contest), arrivals.questions(contest)) == (["b", "b"], {})


def test_the_organiser_says_which_of_two_downloads_is_the_newer(contest, hand_in):
    hand_in(moodle("new"), is_on_time="on")
    assert "This field is required" in hand_in(moodle("old"), is_on_time="on").text
    hand_in(moodle("old"), is_on_time="on", age="older")
    assert (remarks(contest)[0], arrivals.questions(contest)) == ("new", {})
    hand_in(moodle("old"), is_on_time="on", age="newer")
    assert (remarks(contest)[0], arrivals.questions(contest)) == ("old", {})


def test_the_sheet_tells_a_broken_submission_from_none(contest, desk, hand_in):
    course.enrol(desk, "Name,ID\nCy Ox,3")
    hand_in(moodle("broken") | {"Bo Ng_2_assignsubmission_file/a.pdf": "%"})
    assert column(contest, "Status") == ["broken", "broken", "no entry"]
    notes = column(contest, "Notes")
    assert "submission v1 failed its check. It crashed." in notes[0]
    assert "The submission is no bot." in notes[1]


def test_totals_wait_for_a_final_of_the_entries_that_count(contest, teacher, hand_in):
    weighting.change(teacher, contest, {"rank_points": 4}, {})
    hand_in(brightspace("Ada Li", 8) | brightspace("Bo Ng", 8))
    playing.play_out(cast.started(contest))
    hand_in(brightspace("Ada Li", 9))
    assert outcomes(contest) == [("provisional", 0, None)] * 2
    playing.play_out(cast.started(contest))
    assert [status for status, *_ in outcomes(contest)] == ["final"] * 2


def test_points_can_be_saved_after_uploads_are_closed_before_the_due_time(teacher):
    contest = course.new_contest(teacher)
    penalise(contest, due := contest.deadline - DAY)
    setup.bring_forward(teacher, contest, "deadline")
    weighting.change(teacher, contest, {"due": due, "rank_points": 4}, {})
    assert Contest.objects.get().rank_points == 4


def test_a_time_that_an_earlier_release_made_up_is_pointed_out(contest, teacher, hand_in):
    files = brightspace("Ada Li", 9) | brightspace("Bo Ng", 27)
    hand_in(files)
    Submission.objects.all().delete()
    Version.objects.filter(uploaded__day=27, uploaded_by=teacher).update(uploaded=DEADLINE)
    contest.record(teacher, "loaded the submission of Bo Ng for Bo Ng, as submission v1")
    setup.change(teacher, contest, {"deadline": DEADLINE + DAY})

    migration = import_module("hegemon.contests.migrations.0011_record_loaded_submissions")
    migration.record_loaded_submissions(apps, None)
    assert outcomes(contest) == [("final", 0, 10), ("provisional", 0, None)]
    assert "an earlier release made up" in column(contest, "Notes")[1]
    Contest.objects.update(concluded=True)
    assert outcomes(contest) == [("final", 0, 10)] * 2
    assert "The download did not give this time" in column(contest, "Notes")[1]

    Contest.objects.update(concluded=False)
    hand_in(files)
    assert outcomes(contest) == [("final", 0, 10), ("too late", 0, 0)]
    assert Submission.objects.count() == 2


def test_only_organisers_see_the_rosters_names_in_a_final(contest, desk, hand_in, browser_of):
    ada = contest.members.create(user=User.objects.create(username="ada")).user
    hand_in(moodle("a", "b"), is_on_time="on")
    playing.play_out(final := cast.started(contest))
    for page in ("", "standings.csv"):
        address = f"{final.get_absolute_url()}{page}"
        assert "Ada Li" in desk.get(address).text
        assert "not joined" not in desk.get(address).text
        assert "not joined" in browser_of(ada).get(address).text
        assert "Ada Li" not in browser_of(ada).get(address).text
