"""The controls, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from arena.players.logs import Passage
from arena.replays.story import narrate
from arena.reports.report import Report
from hegemon.web.viewer.data import Private, Sibling
from tests.browser import assert_accessible, assert_fits_a_phone

from .games import HOSTILE, played

pytestmark = pytest.mark.services


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_move(page, number):
    expect(page.locator(".caption .eyebrow")).to_have_text(re.compile(f"Move {number}$"))


def test_buttons_and_keys_step_by_move_and_by_turn(page, embedded):
    replay = played()
    story = narrate(replay)
    ends = [number for number, move in enumerate(replay.moves) if move.action == "end"]
    page.goto(embedded(replay))
    caption = page.locator(".caption")
    expect(caption).to_contain_text("Ada is dealt")

    page.keyboard.press("ArrowRight")
    expect(caption).to_contain_text(story.lines[0].text)
    page.keyboard.press("Shift+ArrowRight")
    expect_move(page, ends[0])
    press(page, "Next turn")
    expect_move(page, ends[1])
    press(page, "Next move")
    expect_move(page, ends[1] + 1)
    page.keyboard.press("Shift+ArrowLeft")
    expect_move(page, ends[1])
    page.keyboard.press("End")
    page.keyboard.press("ArrowRight")
    expect(caption).to_contain_text(story.ending)
    press(page, "Previous move")
    expect_move(page, len(replay.moves) - 1)
    press(page, "Start")
    expect(caption).to_contain_text("The start")


def test_play_keeps_the_chosen_speed_pauses_and_stops_at_the_end(page, embedded):
    page.clock.install(time=0)
    page.goto(embedded(played(forfeits=[(30, "crash")])))
    page.wait_for_selector(".transport")
    page.clock.pause_at(3600)
    page.keyboard.press("Space")
    page.clock.run_for(2300)
    expect_move(page, 2)
    expect(page.locator(".caption")).to_have_attribute("aria-live", "off")

    press(page, "Pause")
    page.clock.run_for(5000)
    expect_move(page, 2)
    expect(page.locator(".caption")).to_have_attribute("aria-live", "polite")

    page.get_by_label("Speed").select_option("4")
    press(page, "Play")
    page.clock.run_for(2300)
    expect_move(page, 11)
    page.clock.run_for(10_000)
    expect(page.locator(".caption")).to_contain_text("The result")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_the_scrubber_and_the_list_go_to_a_move(page, embedded):
    page.goto(embedded(played()))
    page.get_by_role("slider").fill("101")
    expect_move(page, 100)
    expect(page.locator(".move-list [aria-current]")).to_be_in_viewport()
    page.locator(".move-list a[href='#move=102']").click()
    page.keyboard.press("ArrowDown")
    expect_move(page, 103)
    expect(page.locator(".move-list a[href='#move=103']")).to_be_focused()


def test_the_race_shows_either_measure(page, embedded):
    page.goto(embedded(played()) + "#move=0")
    expect(page.locator(".race-legend b")).to_have_text(["7", "8"])
    press(page, "Majorities")
    expect(page.locator(".race-legend b")).to_have_text(["1", "0"])


def test_a_copied_link_leads_to_the_same_move_and_seat(open_page, embedded):
    address = embedded(played())
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{address}#move=40")
    page.get_by_label("Show").select_option("1")
    page.keyboard.press("Tab")
    press(page, "Next move")
    expect(page).to_have_url(f"{address}#move=41&seat=1")
    press(page, "Copy link")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()

    friend = open_page()
    friend.goto(page.evaluate("navigator.clipboard.readText()"))
    expect_move(friend, 41)
    expect(friend.get_by_label("Show")).to_have_value("1")


def test_a_link_to_a_move_that_was_never_made_shows_the_deal(page, embedded):
    page.goto(embedded(played()) + "#move=9999&seat=7")
    expect(page.locator(".caption")).to_contain_text("The start")
    expect(page.get_by_label("Show")).to_have_value("")


def test_names_and_the_other_games_of_the_deal_are_links(page, embedded):
    other = embedded(played(names=["Ben", "Ada"]))
    siblings = [Sibling("Game 1", "/this", True), Sibling("Game 2", other, False)]
    page.goto(embedded(played(), siblings=siblings, links=["/bots/1", None]))
    expect(page.locator(".seat a")).to_have_attribute("href", "/bots/1")
    expect(page.get_by_role("link", name="Game 1")).to_have_attribute("aria-current", "page")
    page.get_by_role("link", name="Game 2").click()
    expect(page.locator(".seat h2")).to_have_text(["Seat 0Ben", "Seat 1Ada"])


def test_an_owner_sees_a_decision_except_through_another_seats_eyes(page, embedded):
    replay = played()
    page.goto(embedded(replay, private={0: Private([Passage(0, "my plan")])}) + "#move=0")
    notes = page.locator(".notes")
    expect(notes.locator("pre")).to_have_text("my plan")
    expect(notes.locator("dd")).to_have_text(["0.25 ms", "5,000 ms"])
    assert set(notes.locator("li").all_inner_texts()) == set(next(replay.positions()).legal())
    expect(notes.locator("[aria-current]")).to_have_text(replay.moves[0].action)
    page.get_by_label("Show").select_option("1")
    expect(notes).not_to_contain_text("my plan")


@pytest.mark.parametrize("form", ["embedded", "offline"])
def test_hostile_names_logs_and_reports_stay_text(page, form, request):
    replay = played(names=[HOSTILE, "W" * 200], forfeits=[(0, "illegal")])
    private = {0: Private([Passage(0, HOSTILE)], Report("illegal", HOSTILE, HOSTILE, sent=HOSTILE))}
    siblings = [Sibling(HOSTILE, "/a", True), Sibling("W" * 200, "/b", False)]
    publish = request.getfixturevalue(form)
    page.goto(publish(replay, private=private, siblings=siblings) + "#move=0")

    shown = HOSTILE.replace("\x1b", "\\x1b")
    for selector in (".seat-0 h2", ".caption", ".move-list", ".verdict"):
        expect(page.locator(selector)).to_contain_text(shown)
    expect(page.locator(".notes h4")).to_contain_text(["Log", "It was sent"])
    expect(page.locator(".notes pre")).to_contain_text([shown, shown])
    expect(page.locator("img")).to_have_count(0)
    assert_fits_a_phone(page)


@pytest.mark.parametrize(
    ("players", "scheme", "form"),
    [(2, "light", "embedded"), (3, "dark", "offline"), (4, "light", "offline")],
)
def test_it_is_accessible_and_fits_a_phone(open_page, players, scheme, form, request):
    replay = played(players, forfeits=[(60, "timeout")])
    log = [Passage(move, "thinking " * 200) for move in range(61)]
    private = dict.fromkeys(range(players), Private(log, Report("timeout", "Too slow.")))
    address = request.getfixturevalue(form)(replay, private=private)
    page = open_page(color_scheme=scheme, reduced_motion="reduce")
    for move in ("59", "60", "end"):
        page.goto(f"{address}#move={move}")
        expect(page.locator(f".move-list [href='#move={move}']")).to_have_attribute("tabindex", "0")
        assert_accessible(page)
        assert_fits_a_phone(page)


def test_data_theme_overrides_the_systems_choice(open_page, embedded):
    page = open_page(color_scheme="dark")
    page.goto(embedded(played()))
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 19, 28)")
    page.evaluate("document.documentElement.dataset.theme = 'light'")
    expect(page.locator("body")).to_have_css("background-color", "rgb(245, 240, 228)")
