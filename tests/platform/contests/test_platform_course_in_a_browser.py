"""A course that collects its bots on a learning platform, run on a real site in two orders."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests import bots
from tests.arena.courses.test_downloads import zipped
from tests.browser import browser, follow, open_page, press  # noqa: F401
from tests.site import Site

from .test_course_files_in_a_browser import give
from .test_in_a_browser import SLOW_MS, confirm_if_asked, download, look_over, sign_up

pytestmark = [pytest.mark.services, pytest.mark.timeout(900)]

PEOPLE = ["Ada Li", "Bo Ng", "Cy Ox", "Di Po", "Ed Wu", "Flo Yu", "Gus Zo"]
TEAMS = ["Owls", "Owls", "", "", "", "", ""]
BOT = bots.source(before="import random", decide="say(id=id, action=random.choice(legal))")
MOODLE = {
    "Owls_11_assignsubmission_file/main.py": f"# Owls\n{BOT}",
    "Cy Ox_12_assignsubmission_file/main.py": f"# Cy\n{BOT}",
    "Di Po_13_assignsubmission_file/main.py": "broken(",
}
BRIGHTSPACE = {
    f"{number}-9 - {name} - Mar {day}, 2026 800 PM/main.py": f"# {day}\n{BOT}"
    for number, name, day in ((1, "Ed Wu", 10), (1, "Ed Wu", 27), (2, "Flo Yu", 15))
}
GRADEBOOK = "Student,SID,Game AI (4),Final Exam (12)\nPoints Possible,,20,50\n" + "".join(
    f"{name},{number},%s,\n" for number, name in enumerate(PEOPLE, 101)
)


def make_the_contest(page):
    follow(page, "New contest")
    page.get_by_label("Name", exact=True).fill("Game AI")
    page.get_by_label("Address").fill("game-ai")
    page.get_by_label("Team size").fill("2")
    page.get_by_label("Opening").fill("2026-02-01T00:00")
    press(page, "Make the contest")
    follow(page, "Import a roster")
    rows = enumerate(zip(PEOPLE, TEAMS, strict=True), 101)
    roster = "Name,SID,Team\n" + "".join(f"{name},{sid},{team}\n" for sid, (name, team) in rows)
    give(page, "Roster file", "roster.csv", roster.encode())
    press(page, "Import 7 rows")
    follow(page, "Grades")
    # One win in 20 games between equals is enough, so luck decides nothing.
    page.get_by_label("Score (%)").fill("1")
    page.get_by_label("Against", exact=True).select_option("house:random")
    page.get_by_label("Deals", exact=True).fill("10")
    press(page, "Add the milestone")


def load(page):
    for files in (MOODLE, BRIGHTSPACE):
        follow(page, "People")
        follow(page, "Load submissions")
        give(page, "Zip of submissions", "all.zip", zipped(files))
        look_over(page)
        press(page, "Load 3 submissions")
        confirm_if_asked(page)


def set_the_deadline(page):
    follow(page, "Settings")
    page.get_by_label("Deadline").fill("2026-03-13T23:59")
    press(page, "Save the settings")
    confirm_if_asked(page)


def set_the_points(page):
    follow(page, "Grades")
    page.get_by_label("Points for reaching").fill("10")
    page.get_by_label("Due (optional)").fill("2026-03-10T23:59")
    page.get_by_label("Late penalty").fill("10")
    press(page, "Save the points")
    confirm_if_asked(page)


def extend(page):
    follow(page, "People")
    follow(page, "Flo Yu")
    page.get_by_label("Own deadline").fill("2026-03-16T12:00")
    press(page, "Save the deadline")
    confirm_if_asked(page)
    look_over(page)


def answer(page):
    follow(page, "Grades")
    follow(page, "say when the submissions arrived")
    page.get_by_label(re.compile("When .* of Cy Ox arrived")).fill("2026-03-12T09:00")
    look_over(page)
    press(page, "Save, and count the rest as on time")
    expect(page.get_by_text("Nothing to answer")).to_be_visible()


@pytest.mark.parametrize(
    "steps",
    [
        (set_the_points, set_the_deadline, extend, load, answer),
        (load, set_the_deadline, answer, extend, set_the_points),
    ],
    ids=["terms first", "submissions first"],
)
def test_the_grades_are_right_in_any_order(tmp_path, open_page, steps):  # noqa: F811
    with Site(tmp_path) as site:
        site.serve()
        page = open_page(timezone_id="Asia/Tokyo", locale="en-GB")
        sign_up(page, re.search(r"one-time link: (\S+)", site.output)[1], "teacher")
        page.goto(f"{site.url}/contests/")
        make_the_contest(page)
        for step in steps:
            step(page)

        # Saving the settings on a journey moves nothing.
        abroad = open_page(
            timezone_id="America/Phoenix", storage_state=page.context.storage_state()
        )
        abroad.goto(f"{site.url}/contests/game-ai/settings/")
        look_over(abroad)
        press(abroad, "Save the settings")
        expect(abroad.get_by_text("The settings are saved.")).to_be_visible()

        follow(page, "Grades")
        expect(page.get_by_role("button", name="Conclude the contest")).to_be_visible(
            timeout=SLOW_MS
        )
        page.reload()
        look_over(page)
        sheet = csv.DictReader(download(page, "CSV").read_text("utf-8-sig").splitlines())
        assert [
            (row["Status"], row["Days late"], row["Arrived (Asia/Tokyo)"]) for row in sheet
        ] == [
            ("final", "0", "on time"),
            ("final", "0", "on time"),
            ("final", "2", "2026-03-12 09:00:00"),
            ("broken", "0", ""),
            ("final", "0", "2026-03-10 20:00:00"),
            ("final", "0", "2026-03-15 20:00:00"),
            ("no entry", "0", ""),
        ]

        follow(page, "Fill in your gradebook")
        give(page, "Gradebook file", "grades.csv", (GRADEBOOK % (*[""] * 6, "EX")).encode())
        look_over(page)
        with page.expect_download() as started:
            page.get_by_role("button", name="Download with 6 grades").click()
        assert started.value.path().read_text() == GRADEBOOK % (20, 20, 16, 0, 20, 20, "EX")
        assert "Traceback" not in site.output
