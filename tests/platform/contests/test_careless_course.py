"""Twenty students in teams of two make the usual mistakes, and the grade sheet is still right."""

import csv
import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests import bots
from tests.browser import browser, follow, open_page, press  # noqa: F401
from tests.site import Browser, Site

from .test_in_a_browser import SLOW_MS, confirm_if_asked, download, hold_the_final, sign_up

pytestmark = [pytest.mark.services, pytest.mark.timeout(900)]

TEAMS = {number: f"Team {(number + 1) // 2}" for number in range(1, 21)} | {1: "Owls", 2: "Owls"}


class Course:
    def __init__(self, site, open_page):  # noqa: F811
        self.home, self._open_page = f"{site.url}/contests/ai/", open_page
        self.teacher = teacher = open_page(timezone_id="UTC")
        sign_up(teacher, re.search(r"one-time link: (\S+)", site.output)[1], "teacher")
        teacher.goto(f"{site.url}/contests/new/")
        for label, text in {"Name": "AI", "Address": "ai", "Team size": "2"}.items():
            teacher.get_by_label(label, exact=True).fill(text)
        press(teacher, "Make the contest")
        follow(teacher, "Grades")
        teacher.get_by_label("Score (%)").fill("50")
        teacher.get_by_label("Against", exact=True).select_option("house:random")
        teacher.get_by_label("Deals", exact=True).fill("1")
        press(teacher, "Add the milestone")

    def import_roster(self, usernames):
        rows = [f"Student {n},{n},{usernames.get(n, '')},{team}" for n, team in TEAMS.items()]
        self.teacher.goto(f"{self.home}people/")
        follow(self.teacher, "Import a roster")
        text = "\n".join(["Name,Student ID,Username,Team", *rows])
        self.teacher.get_by_label("Or type or paste rows").fill(text)
        press(self.teacher, "Preview")
        with self.teacher.expect_navigation():
            self.teacher.get_by_role("button", name=re.compile("^Import")).dblclick()
        expect(self.teacher.get_by_role("status").first).to_be_visible()

    def sheet(self, tab, link):
        self.teacher.goto(f"{self.home}{tab}/")
        return list(
            csv.DictReader(download(self.teacher, link).read_text("utf-8-sig").splitlines())
        )

    def student(self, number, link):
        page = self._open_page()
        sign_up(page, link, f"s{number}")
        page.goto("about:blank")  # or it would keep asking the site for news
        return page

    def open_person(self, number):
        self.teacher.goto(f"{self.home}people/")
        follow(self.teacher, f"Student {number}")

    def upload(self, page, source=None):
        page.goto(f"{self.home}team/")
        follow(page, "Upload a bot")
        if not page.get_by_label("Name", exact=True).input_value():
            page.get_by_label("Name", exact=True).fill("entry")
        content = (source or bots.source()).encode()
        file = {"name": "main.py", "mimeType": "text/plain", "buffer": content}
        page.locator("[type=file]").set_input_files(file)
        page.get_by_role("button", name="Upload", exact=True).dblclick()
        page.wait_for_url(re.compile(r"/bots/\d+/"))


def shown_link(page):
    return page.locator("#link").inner_text()


def set_extension(course, number, until):
    course.open_person(number)
    course.teacher.get_by_label("Own deadline").fill(until)
    press(course.teacher, "Save the deadline")
    confirm_if_asked(course.teacher)


def move_out(course, number):
    course.open_person(number)
    course.teacher.locator("select[name$=team]").select_option(label="A team of their own")
    press(course.teacher, "Move")
    confirm_if_asked(course.teacher)


def test_a_careless_course_ends_with_the_right_grades(tmp_path, open_page):  # noqa: F811
    with Site(tmp_path, OPEN_SIGNUP=0) as site:
        site.serve()
        course = Course(site, open_page)
        teacher = course.teacher
        course.import_roster({})
        links = {
            int(row["Student ID"]): row["Link"] for row in course.sheet("people", "invitations")
        }
        if teacher.get_by_role("button", name="Make a link").count():
            press(teacher, "Make a link")
        for_everybody = shown_link(teacher)

        # Two take the wrong link. One of them uploads, and only then finds the personal link.
        students = {number: course.student(number, for_everybody) for number in (1, 7)}
        course.upload(students[1])
        students[1].goto(links[1])
        press(students[1], "Join as s1")
        confirm_if_asked(students[1])
        students |= {n: course.student(n, links[n]) for n in (2, 3, 4, 6, 8, 9, 10)}
        for number in (5, *range(11, 19)):  # They only sign up, and two never do.
            passwords = dict.fromkeys(["password1", "password2"], "correct horse battery")
            path = links[number].removeprefix(site.url)
            assert Browser(site.url).submit(path, username=f"s{number}", **passwords).history

        students[2].goto(f"{course.home}team/")
        students[2].get_by_label("Name on the table").fill("Hawks")
        press(students[2], "Save the name")

        # An extension, then a swap between two full teams.
        set_extension(course, 3, f"{datetime.now(UTC) + timedelta(days=30):%FT%R}")
        teacher.locator("[name=swap-person]").select_option(label="Student 5, 5, team Team 3")
        press(teacher, "Swap")
        confirm_if_asked(teacher)

        # Moved out, back in by the team's link, and moved out again.
        move_out(course, 10)
        students[9].goto(f"{course.home}team/")
        old_link = shown_link(students[9])
        students[10].goto(old_link)
        press(students[10], "Join the team")
        confirm_if_asked(students[10])
        move_out(course, 10)
        assert not students[10].request.get(old_link).ok

        for label, text in {"Student ID": "12", "Email": "nonsense"}.items():
            course.open_person(11)
            teacher.get_by_label(label, exact=True).fill(text)
            press(teacher, "Save the details")
            expect(teacher.get_by_role("main")).to_contain_text(re.compile("Student 12|email"))
            teacher.problems.clear()

        course.import_roster({7: "s7"})
        course.open_person(7)
        teacher.locator("[name=merge-person]").select_option(index=1)
        press(teacher, "Merge the two rows")
        confirm_if_asked(teacher)
        for number in (3, 4, 7, 9):
            course.upload(students[number])
        course.upload(students[8], bots.source(decide="1 / 0"))

        teacher.goto(course.home)
        press(teacher, "Close uploads now")
        confirm_if_asked(teacher)
        for number, buttons in {3: 1, 6: 1, 4: 0}.items():
            students[number].goto(course.home)
            expect(students[number].get_by_role("link", name="Upload a bot")).to_have_count(buttons)
        set_extension(course, 3, "")

        teacher.goto(f"{course.home}grades/")
        conclude = teacher.get_by_role("button", name="Conclude the contest")
        expect(conclude).to_be_visible(timeout=SLOW_MS)
        hold_the_final(teacher)
        teacher.goto(f"{course.home}grades/")
        press(teacher, "Conclude the contest")
        expect(teacher.get_by_role("main")).to_contain_text("The contest is concluded")

        sheet = {int(row["Student ID"]): row for row in course.sheet("grades", "CSV")}
        assert len(course.sheet("grades", "CSV")) == len(sheet) == 20
        teams = TEAMS | {1: "Hawks", 2: "Hawks", 3: "Team 3", 5: "Team 2", 10: sheet[10]["Team"]}
        assert {number: row["Team"] for number, row in sheet.items()} == teams
        assert sheet[10]["Team"] != sheet[9]["Team"]
        assert (sheet[7]["Account"], sheet[11]["Email"]) == ("s7", "")
        # All five entries play alike, and a later upload that crashed replaced nothing.
        graded = {number: (row["Entry"], row["Final rank"]) for number, row in sheet.items()}
        assert graded == {n: ("entry v1", "1") if n < 10 else ("", "") for n in range(1, 21)}
        teacher.goto(f"{course.home}log/")
        expect(teacher.get_by_role("table")).not_to_contain_text("not joined")
        assert "Traceback" not in site.output
