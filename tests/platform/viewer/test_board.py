"""A game of many pieces, in Chromium."""

import re
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from arena.players.logs import Passage
from arena.replays.frames import stops
from hegemon.web.viewer.data import Private
from tests.browser import assert_accessible, assert_fits_a_phone
from tests.games import SEALED_BIDS, write_game

from .games import HOSTILE
from .test_any_game import played

pytestmark = pytest.mark.services

NAMED = f"""\
def picture(self, seat):
    from hegemon_kit import Picture
    picture = Picture(10, 10)
    with picture.named("ship", self.event_count() // 2, 4, {{"cargo": {HOSTILE!r}}}):
        picture.piece(0, 0, 0)
    return picture.pieces([(self.event_count() // 2, 8), (9, 9)], 1)
"""


def source(page):
    return unquote(page.locator(".board img").get_attribute("src").partition(",")[2])


def expect_source(page, text):
    page.wait_for_function(
        "text => decodeURIComponent(document.querySelector('.board img').src).includes(text)",
        arg=text,
    )


@pytest.fixture
def ships(tmp_path, embedded):
    return embedded(played(write_game(tmp_path / "game", SEALED_BIDS, picture=NAMED)))


def test_it_steps_by_rounds_and_a_link_to_any_move_shows_its_round(page, embedded):
    replay = played("hives", 3, {"rounds": 60})
    pictures = [str(game.picture(1)) for _, game in stops(replay)]
    page.goto(
        embedded(replay, private={1: Private([Passage(154, "my plan")])}) + "#move=155&seat=1"
    )
    expect(page.locator(".caption .eyebrow")).to_have_text("Round 52")
    expect(page.locator(".notes pre").first).to_have_text("my plan")
    expect(page.locator(".move-list a")).to_have_count(62)
    expect_source(page, pictures[52])
    page.get_by_role("button", name="Ten rounds back").click()
    expect_source(page, pictures[42])
    page.get_by_role("button", name="Next round").click()
    expect(page).to_have_url(re.compile("#move=126&seat=1$"))
    assert_accessible(page)
    assert_fits_a_phone(page)


def test_pieces_glide_in_a_step_and_not_in_a_jump(page, ships):
    page.goto(ships)
    page.get_by_role("button", name="Next round").click()
    expect_source(page, 'type="translate" from="0.5 4.5" to="1.5 4.5"')
    assert 'from="M0.5 8.5l0 0M9.5 9.5l0 0" to="M1.5 8.5l0 0M9.5 9.5l0 0"' in source(page)
    page.locator(".board img").evaluate("image => image.decode()")
    page.keyboard.press("End")
    expect_source(page, "translate(4.5 4.5)")
    assert "<animate" not in source(page)


def test_a_touch_follows_a_piece_at_any_zoom_and_its_details_stay_text(page, ships):
    page.goto(ships + "#move=6")
    expect_source(page, "translate(4.5 4.5)")
    box = page.locator(".board").bounding_box()
    x, y, cell = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, box["height"] / 10
    details = page.locator(".piece-details")

    page.get_by_role("button", name="Zoom in").click()
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y + 3 * cell, steps=3)
    page.mouse.up()
    page.mouse.click(x - cell, y - cell)
    expect(details).to_be_hidden()
    page.mouse.click(x - cell, y + 2 * cell)
    expect(details).to_have_text("ship cargo: " + HOSTILE.replace("\x1b", ""))
    page.keyboard.press("Home")
    expect_source(page, "translate(0.5 4.5)")
    assert 'stroke="gold"' in source(page)
    expect(page.locator("img")).to_have_count(1)


@pytest.mark.parametrize("size", [(1280, 800), (375, 740)])
def test_the_board_and_its_controls_share_the_screen_and_do_not_overlap(open_page, ships, size):
    page = open_page(viewport={"width": size[0], "height": size[1]})
    page.goto(ships + "#move=2")
    for part in (".transport", ".board", ".caption"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    board, console = (page.locator(part).bounding_box() for part in (".board", ".console"))
    assert console["x"] > board["x"] + board["width"] or console["y"] > board["y"] + board["height"]
