"""Whole games in Chromium: on a site with and without Celery, and with no site."""

import json
import re
import signal
from random import Random

import pytest
import requests
from playwright.sync_api import expect

from arena.game_tools import new
from arena.replays.files import load_replay, read_replay
from arena.reviews.judging import review
from arena.reviews.search import SearchJudge
from hegemon.web.viewer.data import viewer_data
from hegemon.web.viewer.offline import offline_page
from hegemon.web.viewer.review import review_data, review_now
from tests.browser import (  # noqa: F401
    PHONE,
    assert_accessible,
    assert_fits_a_phone,
    browser,
    open_page,
)
from tests.games import BUILDERS, write_game
from tests.platform.reviews.test_judging import lopsided, scripted
from tests.servers import Postgres, Redis
from tests.site import Site
from tests.waiting import wait_until

pytestmark = pytest.mark.services

OFFERS = ".touch button, .choices .choice"
# From inside the page, which is many times quicker than a tap for each move.
FINISH = """async (offers) => {
  while (!document.querySelector(".ending a")) {
    document.querySelector(offers)?.click();
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}"""
TWO_STEPS = """
def picture(self, seat):
    from hegemon_kit import Picture
    picture = Picture(4, 4).grid(4, 4)
    return picture.mark(1, (0, 0), (0, 3)).mark(2, (0, 0), (3, 3)).mark(3, (0, 0), (3, 3))
"""
ONE_CARD = """
def picture(self, seat):
    from hegemon_kit import Picture
    return Picture(4, 4).card(0, 0, 19).mark(1, (0, 0)).mark(2, (1, 0))
"""


@pytest.fixture
def new_page(open_page):  # noqa: F811
    return lambda **options: open_page(reduced_motion="reduce", **options)


def touch_something(page, random):
    """As someone who knows no rule."""
    page.wait_for_selector(OFFERS)
    offers = page.query_selector_all(OFFERS)
    chosen = offers[0] if random.random() < 0.7 else random.choice(offers)
    chosen.tap()
    chosen.wait_for_element_state("hidden")


def wait_for_a_worker(site):
    wait_until(lambda: site.query("SELECT 1 FROM jobs_presence WHERE least_trust IS NOT NULL"))


def test_a_newcomer_finishes_civ_on_a_phone_and_plays_on_from_the_replay(new_page, tmp_path):
    with Site(tmp_path) as site:
        site.serve()
        wait_for_a_worker(site)
        page, random = new_page(viewport=PHONE, has_touch=True), Random(0)
        page.goto(site.url)
        page.get_by_role("link", name="Play it yourself").tap()
        page.wait_for_url("**/play/")
        assert_accessible(page)
        page.get_by_role("button", name="Master").tap()
        expect(page.locator(".touch button")).to_have_count(3)
        assert_accessible(page)
        for _ in range(9):
            touch_something(page, random)

        page.wait_for_selector(OFFERS)
        story = page.locator(".move-list").inner_text()
        page.reload()
        expect(page.locator(".move-list")).to_have_text(story, use_inner_text=True)
        assert_fits_a_phone(page)
        page.evaluate(FINISH, OFFERS)
        expect(page.locator(".question")).to_have_text(re.compile("You lose|You win|a draw"))

        replay = load_replay(requests.get(f"{page.url}replay.json", timeout=60).content)
        replay.verify()
        assert replay.forfeits == []

        address = page.url
        page.get_by_role("link", name="Watch the replay").tap()
        expect(page.get_by_role("button", name="Chance of winning")).to_be_visible()

        mistake = page.locator(".review li").first
        advice = mistake.locator(".advice").inner_text()
        number = int(re.search(r"Move (\d+)", mistake.inner_text())[1])
        assert_fits_a_phone(page)
        mistake.get_by_role("button", name="Try the better move").tap()
        page.wait_for_selector(OFFERS)
        expect(page.locator(".prompt .advice")).to_contain_text(advice)
        expect(page.locator(".prompt .advice")).to_be_in_viewport()
        assert site.query("SELECT max(first_move) FROM tables_table") == [number]
        assert page.problems == []
        page.close()  # or it would go on asking a site that has stopped

        friend = new_page()
        friend.goto(f"{address}#move=5")
        friend.get_by_role("button", name="Play on from here").click()
        assert_accessible(friend)
        friend.get_by_role("dialog").get_by_role("button", name="Master").click()
        friend.wait_for_selector(OFFERS)
        expect(friend.locator(".seat-1 h2")).to_contain_text("You")
        assert friend.locator(".move-list a").count() >= 7


def test_connect_four_by_keyboard_on_celery(new_page, tmp_path):
    with (
        Postgres() as postgres,
        Redis() as redis,
        Site(tmp_path, DATABASE_URL=postgres.url(), REDIS_URL=redis.url) as site,
    ):
        site.run("game", "add", "connect_four")
        site.start("worker")
        site.serve("--workers", 0)
        wait_for_a_worker(site)
        page = new_page()
        page.goto(f"{site.url}/play/?game=connect_four")
        page.get_by_role("button", name="Blocker").press("Enter")
        page.locator(".touch button").first.focus()
        page.keyboard.press("ArrowRight")
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        expect(page.locator(".move-list")).to_contain_text("You drop a disc in column C")
        while (column := page.wait_for_selector(".touch :focus, .ending a")).get_attribute("title"):
            page.keyboard.press("Enter")
            column.wait_for_element_state("hidden")
        expect(page.locator(".latest")).to_contain_text("Scores: you")


def play_locally(site, page, *arguments, opponent="house:random"):
    site.environment["BROWSER"] = "true"
    command = site.start("play", "human", opponent, "--browser", *arguments)
    page.goto(wait_until(lambda: re.search(r"Play at (\S+)\n", site.output))[1])
    return command


def test_typed_answers_in_a_text_game_with_no_site(new_page, tmp_path):
    new.write_game(tmp_path / "stones", "javascript")
    with Site(tmp_path) as site:
        page = new_page()
        play_locally(site, page, "--game", tmp_path / "stones", opponent="house:perfect")
        expect(page.locator(".scene img")).to_be_visible()
        page.locator("textarea").fill("2")
        page.get_by_role("button", name="Play it").click()
        expect(page.locator(".move-list")).to_contain_text("Perfect answers")
        page.locator("textarea").fill("9")
        page.get_by_role("button", name="Play it").click()
        expect(page.locator(".ending a")).to_be_visible()


def test_moves_of_two_steps_with_no_site(new_page, tmp_path):
    game = write_game(tmp_path / "game", picture=TWO_STEPS)
    with Site(tmp_path) as site:
        page = new_page()
        command = play_locally(site, page, "--game", game, "--replays", "games", "--json")
        assert (
            requests.get(re.sub(r"/[\w-]+/1/", "/guess/1/", page.url), timeout=60).status_code
            == 404
        )
        page.get_by_role("button", name="1, 2, 3").click()
        image, place = (
            page.locator(".scene img"),
            page.get_by_role("button", name="2, 3", exact=True),
        )
        board, square = image.bounding_box(), place.bounding_box()
        corner = board["x"] + (board["width"] + board["height"]) / 2, board["y"] + board["height"]
        assert (square["x"] + square["width"], square["y"] + square["height"]) == pytest.approx(
            corner, abs=1
        )
        page.keyboard.press("Escape")
        page.get_by_role("button", name="1, 2, 3").click()
        place.click()
        page.locator(".choices").get_by_role("button", name="3").click()
        expect(page.locator(".move-list a")).to_have_count(3)

        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Resign").click()
        page.locator(".ending a").click()
        expect(page.locator(".move-list")).to_contain_text("human chooses 3")
        page.go_back()
        page.get_by_role("button", name="Rematch").click()
        expect(page.locator(".scene-seats > .seat-1")).to_contain_text("You")
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Resign").click()
        wait_until(lambda: site.output.count("Press Ctrl-C") == 2)
        command.send_signal(signal.SIGINT)
        assert command.wait(60) == 0
        assert json.loads(re.search("{.*", site.output)[0])["games"] == 2
        read_replay(tmp_path / "games/0001.json", game).verify()


def test_no_dot_covers_the_number_of_a_card(new_page, tmp_path):
    game = write_game(tmp_path / "game", picture=ONE_CARD)
    with Site(tmp_path) as site:
        page = new_page()
        play_locally(site, page, "--game", game)
        expect(page.locator(".touch .lit")).to_have_attribute("title", "1")
        expect(page.locator(".touch .target")).to_have_attribute("title", "2")


def test_typed_moves_with_no_site(new_page, tmp_path):
    with Site(tmp_path) as site:
        page = new_page()
        play_locally(site, page, "--game", BUILDERS, "--games", 2)
        expect(page.get_by_role("spinbutton")).to_have_count(3)
        for field, bricks in zip(page.get_by_role("spinbutton").all(), (999, 999, 0), strict=True):
            field.fill(str(bricks))
        page.get_by_role("button", name="Play it").click()
        expect(page.get_by_role("alert")).to_have_text("That is not legal: there are 1000 bricks")
        for round_ in range(3):
            page.get_by_text("Write it as a bot would").click()
            page.get_by_label("Your move").fill('{"bricks": [500, 500, 0]}')
            page.get_by_role("button", name="Play it").click()
            expect(page.locator(".move-list a").nth(round_ + 1)).to_be_attached()
            page.wait_for_selector("[data-state=yours], [data-state=over]")
        expect(page.locator(".question")).to_have_text("You win!")
        wait_until(lambda: site.output.count("Play at") == 2)
        page.get_by_role("button", name="Rematch").click()
        expect(page.locator(".scene-seats > .seat-1")).to_contain_text("You")


def test_orders_are_given_on_the_picture_and_sent_together(new_page, tmp_path):
    with Site(tmp_path) as site:
        page = new_page(viewport=PHONE, has_touch=True)
        play_locally(site, page, "--game", "hives", "--seed", 1)
        send, move = page.get_by_role("button", name="Play it"), page.get_by_label("Your move")
        expect(send).to_be_in_viewport()
        assert json.loads(move.input_value()) == {"moves": {}, "hatch": False}
        for _ in range(3):  # all the bees begin in one cell
            page.locator(".touch .lit").tap()
            page.locator(".touch .target").first.tap()
        assert list(json.loads(move.input_value())["moves"]) == ["b1", "b2", "b3"]
        expect(page.locator(".orders span")).to_have_count(3)
        page.get_by_role("combobox").last.select_option("(none)")
        expect(page.locator(".orders span")).to_have_count(2)
        assert_accessible(page)
        send.tap()
        expect(page.locator(".move-list")).to_contain_text("You move 2 bees")
        expect(page.locator(".orders span")).to_have_count(0)


def test_nothing_covers_the_board_and_no_score_shows_before_there_is_one(new_page, tmp_path):
    replay, page = scripted("connect_four", [3, 0, 3, 0, 3, 6, 3]).replay, new_page(viewport=PHONE)
    (path := tmp_path / "game.html").write_text(offline_page(viewer_data(replay), "connect_four"))
    page.goto(path.as_uri())
    page.wait_for_selector(".console")
    zoom, board = (page.locator(part).bounding_box() for part in (".zoom", ".board"))
    assert zoom["y"] + zoom["height"] <= board["y"]
    expect(page.locator(".scene-seats b")).to_have_text(["", ""])
    page.keyboard.press("End")
    expect(page.locator(".scene-seats b")).to_have_text(["1", "0"])


@pytest.fixture(scope="module")
def dice_site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), TABLES_PER_VISITOR=9) as site:
        for game in ("civ", "liars_dice"):
            site.run("game", "add", game)
        site.serve()
        wait_for_a_worker(site)
        yield site


def sit_down(page, site, game="liars_dice", bot="Counter"):
    page.goto(f"{site.url}/play/?game={game}")
    page.get_by_role("button", name=bot).click()
    page.wait_for_selector(OFFERS)


def bid(page, count, words):
    page.get_by_role("group", name="Count").get_by_role("button", name=count, exact=True).click()
    page.get_by_role("button", name=words).click()


def test_a_double_tap_is_one_tap(new_page, dice_site):
    page = new_page(viewport=PHONE, has_touch=True)
    sit_down(page, dice_site)
    box = page.get_by_role("button", name="1", exact=True).bounding_box()
    for _ in range(2):
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_selector(".tap-shield", state="detached")
    expect(page.locator(".question")).to_have_text("Count: 1. Choose one.")
    expect(page.locator(".move-list a")).to_have_count(1)
    assert_accessible(page)


def test_resigning_while_moves_are_shown_and_a_rematch(open_page, dice_site):  # noqa: F811
    page = open_page()
    sit_down(page, dice_site, "civ", "Greedy")
    expect(page.locator(".seat.moving h2")).to_have_text("You", use_inner_text=True)
    page.locator(".touch button").first.click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="End turn").click()
    page.evaluate("""async () => {
      while (!document.querySelector(".latest").textContent.startsWith("Greedy plays"))
        await new Promise((resolve) => setTimeout(resolve, 5));
      document.querySelector(".sidebar > button").click();
    }""")
    expect(page.locator(".fanfare")).to_have_text("You lose.")
    expect(page.locator(".move-list")).to_contain_text("You resign.")
    assert not re.search("house:|Guest|[sS]eat", page.locator("main").inner_text())
    page.get_by_role("button", name="Rematch").click()
    expect(page.locator(".move-list")).to_contain_text("Greedy moves first.")


@pytest.mark.parametrize("trouble", ["lost on its way", "answer lost", "busy"])
def test_a_move_is_sent_until_it_is_answered_and_counts_once(new_page, dice_site, trouble):
    page, is_mended = new_page(), False
    sent = []

    def meddle(route):
        sent.append(route.request.post_data)
        if is_mended:
            return route.continue_()
        if trouble != "lost on its way":
            route.fetch()
        if trouble == "busy":
            return route.fulfill(status=503, headers={"Retry-After": "1"})
        return route.abort()

    sit_down(page, dice_site)
    page.route("**/move/*", meddle)
    bid(page, "10", "Bid 10 sixes")
    wait_until(lambda: page.wait_for_timeout(50) or len(sent) >= 3)
    expect(page.get_by_role("alert")).to_have_count(int(trouble != "busy"))
    is_mended = True
    expect(page.locator(".latest")).to_contain_text("so the bid was a lie. You lose a die.")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator(".move-list a")).to_have_count(3)
    page.problems[:] = [one for one in page.problems if "/move/" not in one]


def test_a_review_by_search_marks_its_moves_and_charts_no_chances(new_page, tmp_path):
    replay, page = scripted("connect_four", [3, 0, 3, 0, 3, 6, 3]).replay, new_page()
    data = viewer_data(replay) | {"review": review_data(review(replay, judge=SearchJudge(2)), 2)}
    (path := tmp_path / "review.html").write_text(offline_page(data, "connect_four"))
    page.goto(path.as_uri())
    expect(page.locator(".review")).to_contain_text("Better: drop a disc in column D")
    expect(page.locator(".race .mistake")).not_to_have_count(0)
    expect(page.get_by_text("Chance of winning")).to_have_count(0)


def test_a_review_marks_the_costly_moves_and_keeps_a_seats_secrets(new_page, tmp_path):
    replay, page = lopsided(), new_page()
    data = viewer_data(replay) | {"review": review_now(replay)}
    (path := tmp_path / "review.html").write_bytes(offline_page(data).encode())
    page.goto(path.as_uri())
    costly = [move for seat in data["review"]["seats"] for move in seat["costly"]]
    expect(page.locator(".race .mistake")).to_have_count(len(costly))
    expect(page.locator(".move-list .advice")).to_have_count(len(costly))

    worst = data["review"]["seats"][1]["costly"][0]
    page.locator(".review").get_by_role("button", name=f"Move {worst['move']}.").click()
    expect(page.locator(".caption")).to_contain_text(worst["lesson"])
    expect(page.locator(".review li")).to_have_count(len(costly))
    assert_accessible(page)
    assert_fits_a_phone(page)
    page.get_by_label("Show").select_option("0")
    expect(page.locator(".caption")).not_to_contain_text("Better")
    expect(page.locator(".review").get_by_text(f"Move {worst['move']}.")).to_be_hidden()
