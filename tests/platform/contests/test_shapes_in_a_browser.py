"""A solo contest and a team contest, each from a new game folder to its grade sheet.

The right grades are worked out here, from the published secrets and the games' own rules.
"""

import csv
import math
import re
import shutil
from statistics import fmean

import openpyxl
import pytest
from playwright.sync_api import expect

from arena.deals import Deal, derive
from hegemon_kit.games import find_game
from tests import bots
from tests.browser import browser, follow, open_page, press  # noqa: F401
from tests.site import ROOT, Site

from .test_course_files_in_a_browser import give
from .test_in_a_browser import SLOW_MS, confirm_if_asked, download, look_over, sign_up

pytestmark = [pytest.mark.services, pytest.mark.timeout(900)]

DEALS = 6
RIVALRY = re.compile(r"\b(elo|opponents?|against|wins?|won|every seat|knockout|swiss)\b", re.I)


def bot(choice):
    return bots.source(decide=f"view = message['view']\nsay(id=id, action={choice})")


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path, OPEN_SIGNUP=0) as site:
        yield site


def begin(site, page, game, house_bot):
    """Returns the game's rules."""
    folder = shutil.copytree(ROOT / "tests/games" / game, site.folder / game)
    (folder / "bots").mkdir()
    (folder / "bots/steady.py").write_text(bot(house_bot))
    site.run("game", "add", folder)
    site.serve()
    sign_up(page, re.search(r"one-time link: (\S+)", site.output)[1], "teacher")
    page.goto(f"{site.url}/contests/new/?game={game}")
    page.get_by_label("Name", exact=True).fill("Course")
    page.get_by_label("Address").fill("course")
    press(page, "Make the contest")
    follow(page, "Import a roster")
    give(page, "Roster file", "roster.csv", b"Name,Student ID\nAda,1\nBo,2\nCy,3\nDi,4\n")
    press(page, "Import 4 rows")
    return find_game(str(folder))


def add_milestone(page, **fields):
    follow(page, "Grades")
    for label, value in fields.items():
        page.locator(f"[name={label}]").fill(str(value))
    page.locator("[name=deals]").fill(str(DEALS))
    press(page, "Add the milestone")


def hand_in(teacher, open_one, choices):
    """Returns the last student's page."""
    follow(teacher, "People")
    text = download(teacher, "Download 4 invitations").read_text("utf-8-sig")
    for row, choice in zip(csv.DictReader(text.splitlines()), choices, strict=False):
        sign_up(student := open_one(), row["Link"], row["Name"].lower() + "-s")
        follow(student, "Upload a bot")
        student.get_by_label("Name", exact=True).fill(f"{row['Name']}bot")
        file = {"name": "main.py", "mimeType": "text/plain", "buffer": bot(choice).encode()}
        student.locator("[type=file]").set_input_files(file)
        press(student, "Upload")
    return student


def finish(page, points):
    """Close, hold the final and conclude. Returns the final's address and its secret."""
    follow(page, "Grades")
    for field, worth in zip(page.get_by_label("Points for").all(), points, strict=True):
        field.fill(str(worth))
    press(page, "Save the points")
    confirm_if_asked(page)
    follow(page, "Overview")
    press(page, "Close uploads now")
    confirm_if_asked(page)
    follow(page, "Grades")
    expect(page.get_by_role("button", name="Conclude the contest")).to_be_visible(timeout=SLOW_MS)
    follow(page, "Overview")
    follow(page, "New tournament")
    page.locator("[name=deals]").fill(str(DEALS))
    press(page, "Announce")
    press(page, "Start")
    expect(page.get_by_role("link", name="Download the archive")).to_be_visible(timeout=SLOW_MS)
    final = page.url
    follow(page, "Plan")
    secret = re.search(r"The secret was:\s+(?:Copy\s+)?(\w{64})", page.inner_text("main"))[1]
    follow(page, "Course")
    follow(page, "Grades")
    press(page, "Conclude the contest")
    return final, bytes.fromhex(secret)


def grades(page):
    """The rows, and the contest's secret."""
    follow(page, "Grades")
    with download(page, "Grade sheet (Excel)").open("rb") as file:
        book = openpyxl.load_workbook(file)
    header, *rows = book["Grades"].values
    secret = bytes.fromhex(dict(book["Terms"].values)["The secret"])
    return [dict(zip(header, row, strict=True)) for row in rows], secret


def dealt(rules, players, secret, game=0):
    """That game of each match, as the manual says that it is dealt."""
    for number in range(1, DEALS + 1):
        deal = Deal(derive(derive(secret, f"deal {number}"), f"game {game}"))
        yield rules(players, deal.setup(rules, players))


def look_at(site, page, addresses):
    """Returns the text of each."""
    for number, address in enumerate(addresses):
        page.goto(address if "//" in address else site.url + address)
        look_over(page)
        page.screenshot(path=site.folder / f"page-{number}.png", full_page=True)
        yield page.inner_text("main")


def test_a_solo_contest(site, open_page):  # noqa: F811
    rules = begin(site, page := open_page(), "harvest", house_bot=0)
    add_milestone(page, percent=101)
    add_milestone(page, percent="", mean_score=300)
    larger = "view['crops'].index(max(view['crops']))"
    student = hand_in(page, open_page, [larger, 0, f"1 - {larger}"])
    final, final_secret = finish(page, points=[3, 2, 4])
    sheet, secret = grades(page)

    def mean(pick, secret):
        return fmean(sum(map(pick, game.crops)) for game in dealt(rules, 1, secret))

    picks = max, (first := lambda crops: crops[0]), min
    for row, pick, rank in zip(sheet, picks, (1, 2, 3), strict=False):
        own, house = (mean(each, derive(secret, "milestone 1")) for each in (pick, first))
        level, score = 100 * own / house, mean(pick, derive(secret, "milestone 2"))
        cut = math.floor(round(10 * level, 5)) / 10
        assert row["Score % of the level of house:steady (target 101%)"] == cut
        assert row["Mean score (target 300 points)"] == round(score, 4)
        assert row["Final mean score"] == pytest.approx(mean(pick, final_secret), abs=1e-4)
        assert (row["Status"], row["Final rank"]) == ("final", rank)
        assert row["Total (out of 9)"] == 3 * (level >= 101) + 2 * (score >= 300) + 2 * (3 - rank)
    assert (sheet[3]["Status"], sheet[3]["Total (out of 9)"]) == ("no entry", 0)

    home = "/contests/course/"
    pages = [home, f"{home}grades/", "/tournaments/new/?contest=course", final, f"{final}plan/"]
    page.goto(final)
    follow(page, "Adabot v1")
    texts = [*look_at(site, page, [*pages, page.url]), " ".join(sheet[0])]
    student.goto(f"{site.url}{home}team/")
    assert [RIVALRY.findall(text) for text in [*texts, student.inner_text("main")]] == [[]] * 8
    page.goto(final)
    archive = download(page, "Download the archive")
    assert "OK" in site.run("verify", archive, "--game", site.folder / "harvest").stdout
    assert "Traceback" not in site.output


def test_a_contest_of_two_against_two(site, open_page):  # noqa: F811
    rules = begin(site, page := open_page(), "tug", house_bot=5)
    add_milestone(page, percent=70)
    hand_in(page, open_page, strengths := [9, 5, 0])
    final, _ = finish(page, points=[6, 4])
    sheet, secret = grades(page)

    def shares_won(strength):
        for side in (0, 1):  # it has seats 0 and 2 in the first game, and 1 and 3 in the second
            for game in dealt(rules, 4, derive(secret, "milestone 1"), side):
                while game.result is None:
                    game.apply(strength if game.seat % 2 == side else 5)
                own, other = sum(game.scores[side::2]), sum(game.scores[1 - side :: 2])
                yield (1 + (own > other) - (own < other)) / 2

    for row, strength, rank in zip(sheet, strengths, (1, 2, 3), strict=False):
        percent = 100 * fmean(shares_won(strength))
        cut = math.floor(round(10 * percent, 5)) / 10
        assert row["Score % against house:steady (target 70%)"] == cut
        assert (row["Status"], row["Final rank"]) == ("final", rank)
        assert row["Total (out of 10)"] == 6 * (percent >= 70) + 2 * (3 - rank)

    home = "/contests/course/"
    overview, *_ = look_at(site, page, [home, f"{home}grades/", final, f"{final}cross-table/"])
    assert "2 against 2" in overview
    page.goto(final)
    archive = download(page, "Download the archive")
    assert "OK" in site.run("verify", archive, "--game", site.folder / "tug").stdout
    assert "Traceback" not in site.output
