"""A lecturer runs a graded contest of prompts, by the steps of the manual."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.browser import browser, follow, open_page, press  # noqa: F401
from tests.platform.contests.test_in_a_browser import (
    SLOW_MS,
    confirm_if_asked,
    download,
    import_the_roster,
    look_over,
    sign_up,
)
from tests.site import Site

pytestmark = [pytest.mark.services, pytest.mark.timeout(900)]


def make_the_contest(teacher, site):
    teacher.goto(f"{site.url}/contests/")
    follow(teacher, "New contest")
    teacher.get_by_label("Name", exact=True).fill("Prompts")
    teacher.get_by_label("Address").fill("prompts")
    for language in teacher.locator("[name=languages]").all():
        language.set_checked(language.input_value() == "prompt")
    press(teacher, "Make the contest")
    expect(teacher.get_by_role("main")).to_contain_text("A prompt needs a model")
    teacher.problems.clear()  # the status 400 of that page
    teacher.get_by_label("small ($10 in").check()
    look_over(teacher)
    press(teacher, "Make the contest")

    follow(teacher, "Grades")
    teacher.get_by_label("Score (%)").fill("50")
    teacher.get_by_label("Against", exact=True).select_option("model:small")
    teacher.get_by_label("Deals", exact=True).fill("1")
    press(teacher, "Add the milestone")


def test_a_graded_contest_of_prompts(tmp_path, provider, open_page):  # noqa: F811
    listing = provider.listing(tmp_path / "models.toml", small=10, large=100)
    with Site(tmp_path, MODELS=listing) as site:
        site.run("game", "add", "connect_four")
        site.serve()
        home, teacher = f"{site.url}/contests/prompts/", open_page()
        sign_up(teacher, re.search(r"one-time link: (\S+)", site.output)[1], "teacher")
        make_the_contest(teacher, site)
        links = import_the_roster(teacher)

        for number, name in {"007": "hanako", "008": "bo"}.items():
            sign_up(student := open_page(), links[number], name)
            follow(student, "Upload a bot")
            student.get_by_label("Name", exact=True).fill(name)
            student.locator("[name=code]").fill(f"<b>Play as {name} would.</b>")
            press(student, "Upload")
        student.goto(f"{home}team/")
        expect(student.get_by_text("practice", exact=True)).to_be_visible(timeout=SLOW_MS)
        [game, *_] = site.query(
            "SELECT game_id FROM matches_seat WHERE number = 0 AND bot_id IN "
            "(SELECT id FROM bots_bot WHERE name = 'bo')"
        )
        student.goto(f"{site.url}/games/{game}/#move=5")  # its first, after the opening
        expect(student.get_by_role("main")).to_contain_text("<b>Play as bo would.</b>")

        teacher.goto(f"{site.url}/ladders/prompts/")
        expect(teacher.get_by_role("columnheader", name="Illegal")).to_be_visible(timeout=SLOW_MS)
        look_over(teacher)
        teacher.goto(home)
        press(teacher, "Close uploads now")
        confirm_if_asked(teacher)
        follow(teacher, "New tournament")
        expect(teacher.get_by_role("main")).to_contain_text(
            re.compile(r"Cost of models\s*About \$")
        )
        teacher.goto(f"{home}grades/")
        conclude = teacher.get_by_role("button", name="Conclude the contest")
        expect(conclude).to_be_visible(timeout=SLOW_MS)

        sheet = download(teacher, re.compile("CSV")).read_text("utf-8-sig").splitlines()
        scores = [row["Score % against model:small (target 50%)"] for row in csv.DictReader(sheet)]
        assert [float(score) for score in scores if score] == [50, 50]
        assert {body["model"] for body in provider.bodies} == {"small"}
        assert "Traceback" not in site.output
