"""A teacher in Tokyo runs a small private course on a real site, with nothing but a browser."""

import csv
import re
import zipfile
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from playwright.sync_api import expect

from tests import bots
from tests.browser import (  # noqa: F401
    assert_accessible,
    assert_fits_a_phone,
    browser,
    follow,
    open_page,
    press,
)
from tests.site import Site

pytestmark = [pytest.mark.services, pytest.mark.timeout(900)]

SLOW_MS = 240_000
ROSTER = """\
ゲームAI 名簿

学籍番号\t氏名\tメールアドレス
007\t山田 花子\thanako@example.edu
008\t=Bo Li\tbo@example.edu
009\tCy Ng\tnot an address
010\tDi Ox\tdi@example.edu
"""


def confirm_if_asked(page):
    """A check or a measurement that ends meanwhile outdates the preview, and it asks again."""
    for _ in range(5):
        if page.get_by_role("heading", name="Check before you confirm").count():
            press(page, "Confirm")


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return started.value.path()


def look_over(page):
    assert_accessible(page)
    assert_fits_a_phone(page)


def sign_up(page, link, username):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(link)
    page.get_by_label("Username").fill(username)
    for field in page.locator("[type=password]").all():
        field.fill("correct horse battery")
    press(page, re.compile("."))  # its only button
    expect(page.get_by_role("status")).to_be_visible()


def make_the_contest(teacher, site, deadline):
    teacher.goto(f"{site.url}/contests/")
    follow(teacher, "New contest")
    expect(teacher.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
    teacher.get_by_label("Name", exact=True).fill("Game AI")
    teacher.get_by_label("Address").fill("game-ai")
    teacher.get_by_label("Page").fill("Beat **random**.")
    teacher.get_by_label("Deadline").fill(f"{deadline:%FT%R}")
    look_over(teacher)
    press(teacher, "Make the contest")

    follow(teacher, "Grades")
    teacher.get_by_label("Score (%)").fill("50")
    teacher.get_by_label("Against", exact=True).select_option("house:random")
    teacher.get_by_label("Deals", exact=True).fill("2")
    press(teacher, "Add the milestone")


def import_the_roster(teacher):
    """Returns each student's link."""
    follow(teacher, "People")
    follow(teacher, "Import a roster")
    file = {"name": "roster.txt", "mimeType": "text/plain", "buffer": ROSTER.encode("utf-16")}
    teacher.get_by_label("Roster file").set_input_files(file)
    press(teacher, "Preview")
    teacher.reload()
    expect(teacher.locator("#problems")).to_contain_text('Line 6. "not an address"')
    look_over(teacher)
    press(teacher, "Import 3 good rows")
    look_over(teacher)
    text = download(teacher, "Download 3 invitations").read_text("utf-8-sig")
    return {row["Student ID"]: row["Link"] for row in csv.DictReader(text.splitlines())}


def upload(student, name):
    follow(student, "Upload a bot")
    student.get_by_label("Name", exact=True).fill(name)
    source = f"# by {name}\n{bots.source()}".encode()
    file = {"name": "main.py", "mimeType": "text/plain", "buffer": source}
    student.locator("[type=file]").set_input_files(file)
    press(student, "Upload")
    expect(student).to_have_url(re.compile(r"/bots/\d+/"))


def hold_the_final(teacher):
    follow(teacher, "Overview")
    follow(teacher, "New tournament")
    teacher.get_by_label("Deals for each table").fill("1")
    press(teacher, "Announce")
    press(teacher, "Start")
    archive = teacher.get_by_role("link", name="Download the archive")
    expect(archive).to_be_visible(timeout=SLOW_MS)
    return download(teacher, "Download the archive")


def correct_a_grade(teacher):
    follow(teacher, "=Bo Li")
    teacher.get_by_label("Reason").fill("Copied after all")
    press(teacher, "Disqualify")
    expect(teacher.locator("#effects")).to_contain_text("panda v1 of bo")
    expect(teacher.get_by_label("Reason for the correction")).to_have_value("Copied after all")
    look_over(teacher)
    confirm_if_asked(teacher)
    follow(teacher, "Log")
    expect(teacher.get_by_role("table")).to_contain_text("concluded contest: Copied after all")


def test_a_private_contest_from_creation_to_export(tmp_path, open_page):  # noqa: F811
    with Site(tmp_path, OPEN_SIGNUP=0) as site:
        site.serve()
        home = f"{site.url}/contests/game-ai/"
        teacher = open_page(timezone_id="Asia/Tokyo", locale="en-GB")
        sign_up(teacher, re.search(r"one-time link: (\S+)", site.output)[1], "teacher")
        day = datetime.now(ZoneInfo("Asia/Tokyo")) + timedelta(days=7)
        make_the_contest(teacher, site, day.replace(hour=17, minute=30))
        links = import_the_roster(teacher)

        hanako = open_page(timezone_id="America/Phoenix", locale="en-US", color_scheme="dark")
        sign_up(hanako, links["007"], "hanako")
        expect(hanako.locator(".facts")).to_contain_text(re.compile(r"0?1:30\sAM MST"))
        look_over(hanako)
        upload(hanako, "sakura")
        bo = open_page()
        sign_up(bo, links["008"], "bo")
        upload(bo, "panda")

        stranger = open_page()
        stranger.goto(f"{site.url}/contests/")
        expect(stranger.get_by_role("main")).to_contain_text("No contests yet")

        hanako.goto(f"{home}team/")
        expect(hanako.get_by_text("practice", exact=True)).to_be_visible(timeout=SLOW_MS)
        look_over(hanako)

        follow(teacher, "Overview")
        press(teacher, "Freeze the table now")
        press(teacher, "Close uploads now")
        follow(teacher, "People")
        follow(teacher, "=Bo Li")
        teacher.get_by_label("Reason").fill("Looks copied")
        press(teacher, "Disqualify")
        look_over(teacher)
        bo.goto(f"{home}team/")
        expect(bo.get_by_role("main")).to_contain_text("bo is disqualified: Looks copied")
        teacher.get_by_label("Reason").fill("It was not")
        press(teacher, "Reinstate")

        follow(teacher, "Grades")
        conclude = teacher.get_by_role("button", name="Conclude the contest")
        expect(conclude).to_be_visible(timeout=SLOW_MS)
        assert "OK" in site.run("verify", hold_the_final(teacher)).stdout
        teacher.goto(f"{home}grades/")
        press(teacher, "Conclude the contest")
        follow(teacher, "Log")
        expect(teacher.get_by_role("table")).to_contain_text("reinstated bo: It was not")
        look_over(teacher)
        follow(teacher, "Grades")
        look_over(teacher)

        with download(teacher, "Grade sheet (Excel)").open("rb") as file:
            header, *rows = openpyxl.load_workbook(file)["Grades"].values
        sheet = [dict(zip(header, row, strict=True)) for row in rows]
        assert [(row["Name"], row["Student ID"], row["Status"]) for row in sheet] == [
            ("山田 花子", "007", "final"),
            ("=Bo Li", "008", "final"),
            ("Di Ox", "010", "no entry"),
        ]
        # The two bots play alike, and so on the same deals they must score alike.
        first, second, _ = (row["Score % against house:random (target 50%)"] for row in sheet)
        assert first == second is not None
        assert [row["Final rank"] for row in sheet] == [1, 1, None]

        sources = zipfile.ZipFile(download(teacher, "All sources"))
        files = [name for name in sources.namelist() if name.startswith("entries/")]
        assert [sources.read(name).split()[2] for name in files] == [b"panda", b"sakura"]

        correct_a_grade(teacher)
        assert "Traceback" not in site.output
