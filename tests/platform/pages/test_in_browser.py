import json

import pytest
from playwright.sync_api import expect

from hegemon.accounts.models import Team
from hegemon.bots.models import Bot
from hegemon.ladders.models import Ladder
from hegemon.operations.hosting import add_game
from hegemon.web.pages import manual
from tests.browser import PHONE, assert_accessible, assert_fits_a_phone, follow, log_in, press
from tests.platform import making

from .contests import practice_ladder

pytestmark = [pytest.mark.services, pytest.mark.django_db(transaction=True)]
HOSTILE = "<img src=x onerror=alert(1)>" + "W" * 30
LOG = "</script><b>bold</b> \x1b[31mred"


@pytest.fixture
def game(ladder, bot, greedy, outsider):
    """One of enough games for a full table, whose other names are hostile and long."""
    rival = making.passed_version(outsider, "rival")
    Bot.objects.filter(pk=rival.bot_id).update(name=HOSTILE)
    Team.objects.filter(person=outsider).update(name=HOSTILE)
    rival.bot.refresh_from_db()
    for ranks in [[1, 2]] * 9 + [[2, 1]]:
        making.finished_match(ladder, [bot.current, greedy.current], ranks)
        making.finished_match(ladder, [greedy.current, rival], ranks)
    four = [bot.current, rival, greedy.current, greedy.current]
    making.finished_match(Ladder.objects.get(slug="4p"), four, [4, 1, 2, 3], forfeiting=[0])
    match = making.finished_match(ladder, [bot.current, rival], log=LOG)
    making.publish(ladder)
    ladder.ratings.filter(rank=2).update(earlier_rank=1, level_with_above=True, games=50)
    return match.games.get(rotation=0)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_public_page_is_accessible_and_fits_a_phone(
    live_server, open_page, game, owner, scheme
):
    practice_ladder("frozen", is_frozen=True)
    page = open_page(color_scheme=scheme)
    if scheme == "dark":
        log_in(page, live_server.url, owner)
    paths = ["/", "/ladders/2p/", "/ladders/frozen/", "/games/", game.get_absolute_url()]
    paths += ["/first-bot/?language=rust", "/rules/", "/manual/", "/manual/kit/", "/nothing/"]
    for path in paths:
        page.goto(live_server.url + path)
        assert_accessible(page)
        assert_fits_a_phone(page)
        assert page.locator("img").count() == 0
    [not_found] = page.problems
    assert "404" in not_found
    page.problems.clear()


def test_the_upload_form_names_each_game_once_and_keeps_pasted_code(
    live_server, page, ladder, owner
):
    add_game("hives")
    log_in(page, live_server.url, owner)
    page.goto(f"{live_server.url}/bots/new/")
    page.locator("textarea").fill("print('mine')")
    expect(page.get_by_role("link", name="Hives")).to_have_count(1)
    follow(page, "Hives")
    expect(page.locator("textarea")).to_have_value("print('mine')")


def test_every_page_of_the_manual_fits_a_phone(live_server, page):
    for each in manual.pages().values():
        page.goto(live_server.url + each.url)
        expect(page.get_by_role("heading", level=1)).to_have_count(1)
        assert_fits_a_phone(page)


def test_from_the_home_page_to_a_replay_by_way_of_the_leaderboard(live_server, page, game, owner):
    log_in(page, live_server.url, owner)
    page.goto(live_server.url)
    page.get_by_role("link", name="Leaderboard").click()
    lines = page.locator(".standings tbody tr")
    page.get_by_role("searchbox").fill("onerror")
    page.keyboard.press("Enter")
    expect(lines).to_have_count(1)
    expect(lines).to_contain_text(HOSTILE)
    page.get_by_role("search").get_by_role("link", name="My bots").click()
    expect(lines).to_contain_text(["scout"])

    page.locator(f'.games a[href="{game.get_absolute_url()}"]').click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(HOSTILE)
    expect(page.locator(".notes pre")).to_have_text("</script><b>bold</b> \\x1b[31mred")
    page.get_by_role("link", name="See the ending").click()
    expect(page.locator(".caption")).to_contain_text("The result")
    expect(page.locator(".stage")).to_be_in_viewport(ratio=0.9)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the replay").click()
    assert len(json.loads(download.value.path().read_text())["moves"]) == game.moves

    page.get_by_role("navigation", name="Games of this match").get_by_role("link").last.click()
    expect(page.get_by_text(f"Game {game.pk + 1}")).to_be_visible()


def test_the_leaderboard_refreshes_itself_and_keeps_the_search(
    live_server, page, ladder, bot, greedy
):
    making.publish(ladder)
    page.goto(f"{live_server.url}/ladders/2p/?q=scout")
    page.get_by_role("searchbox").fill("half typed")
    making.finished_match(ladder, [bot.current, greedy.current])
    making.publish(ladder)
    expect(page.locator(".standings tbody")).to_contain_text("100%")
    expect(page.locator(".standings tbody tr")).to_have_count(1)
    expect(page.get_by_role("searchbox")).to_have_value("half typed")


def test_a_refresh_leaves_the_grid_scrolled_where_it_was(
    live_server, open_page, ladder, bot, greedy
):
    making.finished_match(ladder, [bot.current, greedy.current])
    making.publish(ladder)
    page = open_page(viewport=PHONE)
    page.goto(f"{live_server.url}/ladders/2p/")
    grid = page.get_by_role("region", name="Head to head")
    grid.evaluate("region => region.scrollLeft = 30")
    making.finished_match(ladder, [bot.current, greedy.current], [2, 1])
    making.publish(ladder)
    expect(grid).to_contain_text("50%")
    expect(grid).to_have_js_property("scrollLeft", 30)


def test_times_are_in_the_readers_zone_which_is_named(live_server, open_page, ladder, bot, greedy):
    match = making.finished_match(ladder, [bot.current, greedy.current])
    match.games.update(finished="2027-01-15T03:30:00Z")
    page = open_page(timezone_id="America/New_York", locale="en-US")
    page.goto(live_server.url + match.games.first().get_absolute_url())
    expect(page.locator("time")).to_have_text("Jan 14, 2027, 10:30 PM EST")


def test_a_chosen_theme_lasts_and_commands_can_be_copied(live_server, open_page):
    page = open_page(color_scheme="light", permissions=["clipboard-read", "clipboard-write"])
    page.goto(live_server.url)
    page.get_by_role("button", name="Light or dark").click()
    page.get_by_role("link", name="Write your first bot").first.click()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.locator("[data-copy=submit-commands]").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.splitlines() == [f"hegemon login {live_server.url}", "hegemon submit my_bot"]


@pytest.mark.parametrize("players", [2, 4])
def test_on_a_phone_the_controls_cover_no_seat_and_the_replay_can_be_downloaded(
    live_server, open_page, bot, greedy, players
):
    table = [bot.current, *[greedy.current] * (players - 1)]
    match = making.finished_match(Ladder.objects.get(players=players), table)
    page = open_page(viewport=PHONE)
    page.goto(live_server.url + match.games.first().get_absolute_url())
    expect(page.get_by_role("link", name="Download the replay")).to_be_in_viewport()
    page.wait_for_selector(".transport")
    stage, console, buttons = (
        page.locator(part).bounding_box() for part in (".stage", ".console", ".transport")
    )
    assert stage["y"] + stage["height"] <= console["y"]
    assert buttons["y"] + buttons["height"] - stage["y"] <= PHONE["height"]


def test_the_ending_and_the_deals_other_games_keep_the_chosen_view(
    live_server, page, ladder, bot, greedy
):
    match = making.finished_match(ladder, [bot.current, greedy.current])
    first, second = (live_server.url + g.get_absolute_url() for g in match.games.order_by("pk"))
    page.goto(first)
    view = page.get_by_label("Show", exact=True)
    view.select_option("1")
    page.get_by_role("link", name="See the ending").click()
    expect(page.locator(".caption")).to_contain_text("The result")
    expect(view).to_have_value("1")
    page.get_by_role("link", name="house:greedy starts").click()
    expect(page).to_have_url(f"{second}#seat=1")
    expect(view).to_have_value("1")


def test_a_double_click_and_a_reload_make_one_token(live_server, page, owner):
    log_in(page, live_server.url, owner)
    page.goto(f"{live_server.url}/account/")
    page.get_by_role("button", name="Make a token").dblclick()
    expect(page.locator("#token")).to_contain_text("hgm_")
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("You had already sent that form")
    assert owner.tokens.count() == 1


def test_a_form_survives_the_end_of_its_log_in(live_server, page, owner):
    typed = "First line\n\n  </textarea> Émile"
    log_in(page, live_server.url, owner)
    page.goto(f"{live_server.url}/account/profile/")
    page.locator("[name=about]").fill(typed)
    page.context.clear_cookies(name="sessionid")
    press(page, "Save")
    assert_accessible(page)
    assert_fits_a_phone(page)

    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Log in, in a new tab").click()
    opened.value.locator("[name=login]").fill("owner")
    opened.value.locator("[name=password]").fill("owner's password")
    press(opened.value, "Log in")
    press(page, "Continue")
    press(page, "Send it again")
    owner.refresh_from_db()
    assert owner.about.splitlines() == typed.splitlines()
    assert ["403" in problem for problem in page.problems] == [True, True]
    page.problems.clear()
