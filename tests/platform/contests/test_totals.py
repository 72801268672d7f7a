"""Points, the late penalty, the lecturer's own gradebook, and next term's copy."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from hegemon.accounts.deletion import delete_account
from hegemon.bots.models import Version
from hegemon.contests import enrolment, grades, rulings, weighting
from hegemon.contests.models import Contest
from hegemon.tournaments.models import Place

from . import course
from .course import HOUR, confirm, effects, place_of
from .test_conclusion import closed, column, concluded  # noqa: F401

# ruff: noqa: F811

GRADES = "/contests/course/grades/"


def weigh(contest, points, **terms):
    by_id = {each.pk: points for each in contest.milestones.all()}
    weighting.change(contest.organisers.get(), contest, terms, by_id)


def test_the_total_waits_for_the_final_that_it_counts(closed):
    weigh(closed, 6)
    assert column(closed, "Total (out of 6)") == [6, 0]
    weigh(closed, 6, rank_points=4)
    assert column(closed, "Total (out of 10)") == [None, None]


def test_rank_points_fall_in_even_steps():
    shares = [grades.rank_share(Place(rank=rank), 5) for rank in (1, 2, 5, None)]
    assert shares == [1, 0.75, 0, 0]


def test_points_after_the_conclusion_are_a_correction_with_a_preview(concluded, desk):
    sent = {"act": "total", "time_zone": "UTC", "rank_points": 4}
    sent[f"points_{concluded.milestones.get().pk}"] = 6
    warning = desk.post(GRADES, sent)
    assert [effect[:3] for effect in effects(warning)] == [
        (name, "total", "none") for name in ("ada", "bob")
    ]
    confirm(desk, warning, correction="Forgot the points")
    ranks = column(concluded, "Final rank")
    assert column(concluded, "Total (out of 10)") == [6 + 4 * (2 - ranks[0]), 4 * (2 - ranks[1])]
    assert concluded.acts.filter(what__contains="the points for the final rank from 0 to 4")


def test_each_day_begun_costs_its_share_until_an_extension_covers_it(closed, ada, desk, browser_of):
    arrived = Version.objects.get(bot__name="bot-1").uploaded
    weigh(closed, 9, due=arrived, late_percent=10)
    assert column(closed, "Total (out of 9)")[0] == 9
    weigh(closed, 9, due=arrived - 25 * HOUR)
    assert (column(closed, "Days late")[0], column(closed, "Total (out of 9)")[0]) == (2, 7.2)
    assert "The entry is 2 days late" in browser_of(ada).get("/contests/course/team/").text

    news = rulings.extend(closed.organisers.get(), place_of(ada, closed), arrived - HOUR)
    assert "The late penalty starts then" in news
    assert column(closed, "Total (out of 9)")[0] == 8.1
    weigh(closed, 9, due=arrived - timedelta(days=30))
    assert column(closed, "Total (out of 9)") == [8.1, 0]


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"late_percent": 10}, "Give both or neither"),
        ({"late_percent": 10, "due": "2199-01-01T00:00"}, "must be before the deadline"),
        ({"rank_points": "nan"}, "Enter a number"),
    ],
)
def test_a_penalty_that_cannot_work_is_refused(contest, desk, sent, cause):
    assert cause in desk.post(GRADES, {"act": "total", "time_zone": "UTC"} | sent).text
    assert not Contest.objects.exclude(late_percent=0, rank_points=0, due=None).exists()


def test_removing_a_milestone_that_has_points_shows_the_totals_first(closed, desk):
    weigh(closed, 6)
    warning = desk.post(f"/contests/course/milestones/{closed.milestones.get().pk}/remove/")
    assert ("ada", "total", "6", "none") in effects(warning)
    assert closed.milestones.exists()


def test_the_gradebook_comes_back_with_only_our_column_filled_in(closed, desk, teacher, ada, bob):
    for user, number in ((ada, "0071"), (bob, "0072")):
        enrolment.correct(teacher, place_of(user, closed), {"student_id": number})
    closed.members.create(name="Cy Ng")
    assert "There is no total yet" in desk.get(f"{GRADES}gradebook/").text
    weigh(closed, 6)
    text = (
        'Student;SID;Games 101 (4)\r\n Points Possible;;12,50\r\n"Li, A";71;%s\r\nB;72;%s\r\nX;9;1'
    )
    file = SimpleUploadedFile("book.csv", (text % ("12,50", "3")).encode())
    shown = desk.post(f"{GRADES}gradebook/", {"file": file}, follow=True)
    assert [(row.line, row.name) for row in shown.context["unmatched"]] == [(5, "X")]
    assert all(
        part in shown.text for part in ("matched to no row: Cy Ng", "replaces 1 other value")
    )

    reply = desk.get(f"{GRADES}gradebook/?preview&download")
    assert reply.content == (text % ("12,5", "0")).encode()
    assert 'filename="book.csv"' in reply["Content-Disposition"]
    reply = desk.get(f"{GRADES}gradebook/?preview&download&scale=100&mark=.")
    assert reply.content == (text % ("100", "0")).encode()
    assert desk.get(f"{GRADES}gradebook/?preview&download&column=1").status_code == 400


def test_an_excused_student_stays_so_and_unknown_full_marks_are_asked_for(closed, desk):
    weigh(closed, 6)
    file = SimpleUploadedFile("book.csv", b"Name,Assignment: Games 101 (Real)\nada,-\nbob,EX\n")
    shown = desk.post(f"{GRADES}gradebook/", {"file": file}, follow=True)
    assert "does not say this column&#x27;s full marks" in shown.text
    assert desk.get(f"{GRADES}gradebook/?preview&download").status_code == 400
    assert "It keeps &quot;EX&quot;" in desk.get(f"{GRADES}gradebook/?preview&scale=100").text
    reply = desk.get(f"{GRADES}gradebook/?preview&download&scale=100")
    assert reply.content.endswith(b"\nada,100\nbob,EX\n")


def test_an_entrant_on_no_roster_keeps_their_grade_when_they_delete_their_account(concluded, ada):
    titles = ("Name", "Milestones met", "Final rank", "SHA-256")
    before = [column(concluded, title) for title in titles]
    delete_account(ada)
    assert [column(concluded, title) for title in titles] == before


def test_a_copy_has_the_terms_and_points_but_no_people_or_secrets(
    contest, ada, teacher, staff, browser_of
):
    course.add_milestone(contest, percent=70)
    weigh(contest, 6, rank_points=4, due=contest.deadline - 48 * HOUR, late_percent=5)
    desk, address = browser_of(staff), "/contests/new/?copy=course"
    form = desk.get(address).context["form"]
    desk.post(address, {each.name: each.value() or "" for each in form} | {"slug": "next"})
    copy = Contest.objects.get(slug="next")
    assert (copy.team_size, copy.full_points(), copy.late_percent) == (2, 10, 5)
    assert copy.deadline - copy.due == 48 * HOUR
    assert timezone.now() < copy.opens
    assert copy.deadline - contest.deadline == timedelta(weeks=1)
    assert [each.percent for each in copy.milestones.all()] == [70]
    assert set(copy.organisers.all()) == {teacher, staff}
    assert not copy.members.exists()
    assert not {copy.secret, copy.invitation} & {contest.secret, contest.invitation}
