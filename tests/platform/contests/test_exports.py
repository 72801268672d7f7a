import csv
import io
import zipfile
from datetime import UTC, datetime

import openpyxl
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.bundles.unpacking import unpack
from hegemon.accounts.deletion import delete_account
from hegemon.bots.models import Bot, Version
from hegemon.contests import cleanup, entering, exports, finals, rulings, setup, teams
from hegemon.matches.models import Seat
from hegemon.tournaments import announcing, controls
from tests import bots
from tests.platform import making
from tests.platform.tournaments.playing import play_out

from . import course
from .course import enter, place_of

FORMULA = '=HYPERLINK("http://example.org","山田")'


def sheet_of(desk):
    content = desk.get("/contests/course/grades.csv").content
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def start_final(contest, teacher):
    terms = announcing.Announcement("Final", deals=1, is_final=True)
    final = announcing.announce(teacher, contest.ladder, finals.frozen_entries(contest), terms)
    controls.start(teacher, final)
    return final


def test_the_grade_sheet_has_a_row_for_each_student_and_no_practice_score(
    contest, teacher, desk, ada, bob
):
    score, met = (f"{what} house:greedy (target 60%)" for what in ("Score % against", "Met"))
    cleo, dan = course.entrant(contest, "cleo"), course.entrant(contest, "dan")
    contest.members.create(name="Never Came")
    teams.join_team(bob, teams.registration_of(ada, contest))
    best = enter(ada, contest)
    enter(cleo, contest), enter(dan, contest)
    course.add_milestone(contest, deals=3)
    course.measure(contest)
    assert {(row["Status"], row[score], row[met]) for row in sheet_of(desk)} == {
        ("provisional", "", "")
    }

    rulings.disqualify(teacher, place_of(dan, contest), "Copied")
    course.close(contest)
    course.measure(contest, wins=lambda match: (match.number > 0) == (best.pk in match.slots))
    play_out(start_final(contest, teacher))
    columns = ("Name", "Team", "Status", score, met, "Milestones met", "Final rank", "Notes")
    assert [tuple(map(row.get, columns)) for row in sheet_of(desk)] == [
        ("ada", "ada", "final", "66.6", "1", "1", "1", ""),
        ("bob", "ada", "final", "66.6", "1", "1", "1", ""),
        ("cleo", "cleo", "final", "33.3", "0", "0", "2", ""),
        ("dan", "dan", "disqualified", "", "0", "0", "", "Disqualified: Copied"),
        ("Never Came", "", "no entry", "", "0", "0", "", "Has no account here."),
    ]


def test_a_finished_grade_outlives_the_students_account(contest, desk, ada, bob):
    cleo = course.entrant(contest, "cleo")
    versions = {user: enter(user, contest) for user in (ada, bob, cleo)}
    for user in versions:
        contest.members.filter(user=user).update(name=user.username)
    entering.choose_entry(bob, place_of(bob, contest).registration, versions[bob])
    delete_account(bob)
    course.add_milestone(contest)
    course.close(contest)
    course.measure(contest)
    course.add_milestone(contest, against="house:random")
    course.advance(contest)
    delete_account(ada)
    course.measure(contest)

    def sheet():
        columns = ("Status", "Met house:greedy (target 60%)", "Milestones met", "SHA-256")
        return [tuple(map(row.get, columns)) for row in sheet_of(desk)]

    def with_source():
        for version in versions.values():
            version.refresh_from_db()
        return [bool(version.source) for version in versions.values()]

    expected = [
        ("final", "1", "2", versions[ada].digest),
        ("no entry", "0", "0", ""),
        ("final", "1", "2", versions[cleo].digest),
    ]
    cleanup.delete_old_evidence()
    assert (sheet(), with_source()) == (expected, [True, False, True])
    assert desk.get("/contests/course/sources.zip").getvalue().count(b"entries/deleted")

    Version.objects.exclude(held_until=None).update(held_until=contest.deadline)
    cleanup.delete_old_evidence()
    assert (sheet(), with_source()) == (expected, [False, False, True])
    assert "source was deleted after the deadline" in sheet_of(desk)[0]["Notes"]
    for page in ("grades/", "people/", "sources.zip"):
        assert desk.get(f"/contests/course/{page}").getvalue().count(b"cleo")


def test_only_what_was_handed_in_outlasts_an_account_and_its_owner_is_told(
    contest, ada, browser_of
):
    draft, entry = enter(ada, contest), enter(ada, contest, source="print(2)")
    assert "still graded" not in browser_of(ada).get("/account/delete/").text
    course.add_milestone(contest)
    course.close(contest)
    course.measure(contest)
    making.finished_match(contest.ladder, [entry, contest.milestones.get().opponent])
    Seat.objects.filter(version=entry).update(log="a.log")
    Bot.objects.filter(pk=entry.bot_id).update(source_is_public=True)
    until = contest.deadline + 365 * 24 * course.HOUR
    told = f"scout v2</bdi> in Games 101, until {until.day} {until:%B %Y}"
    assert told in browser_of(ada).get("/account/delete/").text

    delete_account(ada)
    draft, entry = Version.objects.filter(bot=entry.bot_id).order_by("number")
    assert (bool(draft.source), bool(entry.source)) == (False, True)
    assert not entry.bot.source_is_public
    logs = Seat.objects.filter(version=entry).values_list("game__match__is_rated", "log")
    assert set(logs) == {(True, ""), (False, "a.log")}


def test_no_name_becomes_a_formula_and_ids_keep_their_zeros(contest, teacher, desk, ada):
    version = enter(ada, contest, "@SUM(1)")
    contest.members.update(name=FORMULA, student_id="007")
    version.bot.versions.update(uploaded=datetime(2020, 1, 1, 20, tzinfo=UTC))
    setup.change(teacher, contest, {"name": "=1+1", "time_zone": "Asia/Tokyo"})

    book = openpyxl.load_workbook(io.BytesIO(desk.get("/contests/course/grades.xlsx").content))
    row = dict(zip(*book["Grades"].values, strict=True))
    assert (row["Name"], row["Student ID"], row["Entry"]) == (FORMULA, "007", "@SUM(1) v1")
    assert row["Arrived (Asia/Tokyo)"] == datetime(2020, 1, 2, 5)
    cells = [cell for sheet in book for line in sheet for cell in line]
    assert not [cell.value for cell in cells if cell.data_type == "f" or cell.hyperlink]
    assert "changed the name from Games 101 to =1+1" in [cell.value for cell in cells]
    assert contest.secret not in [cell.value for cell in cells]
    [row] = sheet_of(desk)
    assert (row["Name"], row["Entry"]) == (f"'{FORMULA}", "'@SUM(1) v1")


def test_the_sources_are_each_teams_entry_as_it_was_graded(
    contest, teacher, desk, ada, bob, tmp_path
):
    teams.name_team(ada, contest, "../../CON")
    entry = enter(ada, contest, source=f"# the entry\n{bots.source()}")
    course.upload(ada, contest)
    enter(bob, contest)
    rulings.disqualify(teacher, place_of(bob, contest), "Copied")

    archive = zipfile.ZipFile(io.BytesIO(desk.get("/contests/course/sources.zip").getvalue()))
    ours, theirs = csv.DictReader(io.StringIO(archive.read("index.csv").decode("utf-8-sig")))
    assert ours["Folder"] == f"entries/con-{place_of(ada, contest).registration_id}"
    assert theirs["Folder"].startswith("disqualified/bob-")
    archive.extractall(tmp_path / "all")
    bundle = unpack(tmp_path / "all" / ours["Folder"], tmp_path / "bot")
    assert bundle.digest == ours["SHA-256"] == entry.digest
    assert (tmp_path / "all" / theirs["Folder"] / "main.py").exists()


def test_a_larger_class_takes_no_more_queries(contest, desk, ada):
    def queries():
        course.measure(contest)
        with CaptureQueriesContext(connection) as captured:
            for page in ("", "people/", "grades/", "grades.xlsx", "log/"):
                assert desk.get(f"/contests/course/{page}").status_code == 200
        return len(captured)

    enter(ada, contest)
    course.add_milestone(contest, deals=1)
    few = queries()
    for name in ("bob", "cleo"):
        enter(course.entrant(contest, name), contest)
    course.add_milestone(contest, percent=70, deals=1)
    assert queries() == few


def test_an_entry_that_did_not_play_in_the_final_has_a_note(contest, teacher, desk, ada, bob):
    cleo, dan = course.entrant(contest, "cleo"), course.entrant(contest, "dan")
    enter(ada, contest), enter(bob, contest), enter(cleo, contest)
    course.close(contest)
    final = start_final(contest, teacher)
    rulings.disqualify(teacher, place_of(cleo, contest), "Copied")
    play_out(final)
    warning = "hold another final first"
    assert warning not in desk.get("/contests/course/grades/").text

    rulings.reinstate(teacher, place_of(cleo, contest), "A mistake")
    for user in (bob, dan):
        rulings.extend(teacher, place_of(user, contest), contest.deadline + 2 * course.HOUR)
        enter(user, contest)
    page = desk.get("/contests/course/grades/").text
    notes = ["an earlier entry, scout v1", "The ruling was withdrawn", "Was not in the final"]
    for row, note in zip(sheet_of(desk)[1:], notes, strict=True):
        assert note in row["Notes"]
        assert note in page
    assert warning in page
    assert "Copied" not in desk.get(final.get_absolute_url()).text


def test_a_time_within_a_text_is_in_the_readers_zone_too(contest, teacher, desk, ada):
    enter(ada, contest)
    terms = {"deadline": datetime(2150, 1, 1, tzinfo=UTC), "time_zone": "Asia/Tokyo"}
    setup.change(teacher, contest, terms)
    assert sheet_of(desk)[0]["Notes"] == "May upload until 2150-01-01 09:00:00 Asia/Tokyo."
    contest.refresh_from_db()
    assert "to 2150-01-01 09:00:00 Asia/Tokyo" in exports.log(contest)[-1][2]
    final = {"who": "final", "format": "swiss", "deals": 1}
    for path in ("/contests/course/now/conclude/", "/tournaments/new/?contest=course"):
        reply = desk.post(path, final)
        assert 'until <time datetime="2150-01-01T00:00:00+00:00"' in reply.text
        assert "00:00:00 UTC" not in reply.text
