"""An author's first hour, in a real browser, on a real site with nothing mocked."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from arena.replays.files import load_replay
from tests.browser import assert_accessible, assert_fits_a_phone, follow, press
from tests.site import Site

pytestmark = [pytest.mark.services, pytest.mark.timeout(600)]

PASSWORD = "a long new phrase"
MARKUP = "<img src=x onerror=alert(1)>"
NAME = f"{MARKUP}&amp;"
SHOUT = f"print({MARKUP!r} + '\\x1b[31mred', file=sys.stderr)"
SHOUTED = f"{MARKUP}\\x1b[31mred"
DROP = """([name, text, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text, new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), UPLOAD_MIB=1) as site:
        site.serve()
        yield site


def look(page):
    assert page.locator("main img").count() == 0, "someone's text has become HTML"
    assert "\x1b" not in page.content()
    assert_fits_a_phone(page)
    assert_accessible(page)


def sign_up(page, site, username):
    page.goto(site.url)
    page.get_by_role("banner").get_by_role("link", name="Sign up").click()
    page.get_by_label("Username").fill(username)
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    look(page)
    press(page, "Sign up")


def test_sign_up_upload_fail_mend_climb_watch_download_and_leave(site, page, open_page):
    sign_up(page, site, "ada")
    editor = page.get_by_role("textbox", name="Code")
    starter = editor.input_value()
    assert "def choose(" in starter
    look(page)

    # Fail
    page.get_by_label("Name").fill(NAME)
    page.get_by_text("Choose its ladders").click()
    page.get_by_label("2 players").check()
    editor.fill(starter.replace("    area = ", f"    {SHOUT}\n    area = nonesuch + ", 1))
    press(page, "Upload")
    expect(page.get_by_role("heading", name="Why it failed")).to_be_visible()
    expect(page.locator(".report")).to_contain_text("NameError")
    expect(page.locator(".report")).to_contain_text(SHOUTED)
    expect(page.get_by_role("heading", level=1)).to_have_text(NAME)
    look(page)

    # Mend
    follow(page, "Fix it")
    editor.fill(editor.input_value().replace("nonesuch + ", ""))
    press(page, "Upload")
    expect(page.get_by_role("heading", name="Its ratings")).to_be_visible(timeout=90_000)
    version_url = page.url
    look(page)

    # Watch
    follow(page, "Watch its first game")
    expect(page.locator("#viewer")).to_contain_text(NAME)
    look(page)

    # Climb
    page.goto(version_url)
    follow(page, "2 players")
    expect(page.locator(".standings .mine")).to_contain_text(NAME)
    follow(page, NAME)
    bot_url = page.url
    expect(page.get_by_role("heading", name="Why it loses")).to_be_visible()
    look(page)
    in_the_dark = open_page(color_scheme="dark")
    in_the_dark.goto(bot_url)
    look(in_the_dark)

    # Download
    follow(page, "Games")
    look(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the replays").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    replays = [load_replay(content) for name, content in files.items() if name.endswith(".json")]
    assert len(files) == 2 * len(replays) > 0
    for replay in replays:
        replay.verify()
    assert SHOUTED.encode() in next(files[name] for name in files if name.endswith(".log"))

    # Challenge, and publish
    follow(page, "Challenge a bot")
    page.get_by_label("Opponent").select_option(label="house:random")
    look(page)
    press(page, "Play")
    expect(page.get_by_role("heading", name=re.compile("stronger|Too close"))).to_be_visible(
        timeout=90_000
    )
    look(page)
    page.goto(bot_url)
    for tab in ("Versions", "Challenges", "Settings"):
        follow(page, tab)
        look(page)
    press(page, "Publish the source")
    in_the_dark.reload()
    follow(in_the_dark, "Source")
    expect(in_the_dark.get_by_role("region", name="Source")).to_contain_text(MARKUP)
    look(in_the_dark)

    # Leave
    for path in ("/bots/", "/@ada/", "/account/"):
        page.goto(site.url + path)
        look(page)
    press(page, "Make a token")
    look(page)
    follow(page, "Delete your account")
    page.get_by_label("Your password").fill(PASSWORD)
    look(page)
    press(page, "Delete my account")
    in_the_dark.goto(version_url)
    expect(in_the_dark.get_by_text("It is no longer kept")).to_be_visible()
    expect(in_the_dark.get_by_role("link", name="Watch its first game")).to_be_visible()


def test_a_dropped_file_outlasts_a_refusal_and_its_compilers_words_stay_text(site, page):
    sign_up(page, site, "grace")
    problems = page.locator("#problems")

    page.evaluate(DROP, ["huge.zip", "", 3 * 2**20])
    expect(problems).to_contain_text("huge.zip is 3 MiB, and the limit is 1 MiB")

    page.evaluate(DROP, ["scout.c", f"#error {MARKUP}\x1b[31mred\nint main() {{}}\n", 0])
    expect(problems).to_be_empty()
    page.get_by_label("Name").fill("house:mine")
    page.get_by_role("main").get_by_role("button", name="Upload").click()
    expect(problems).to_contain_text("Only house bots")
    [logged] = page.problems  # as Chromium does for every refusal
    assert "400" in logged
    page.problems.clear()
    look(page)

    page.get_by_label("Name").fill("scout")
    press(page, "Upload")
    expect(page.locator(".report")).to_contain_text("The compiler said")
    expect(page.locator(".report")).to_contain_text(MARKUP)
    look(page)


def test_a_name_in_use_is_asked_about_and_the_dropped_file_is_kept(site, page):
    sign_up(page, site, "julius")
    page.get_by_label("Name").fill("Caesar")
    press(page, "Upload")
    page.goto(f"{site.url}/bots/new/")
    page.evaluate(DROP, ["caesar.py", "print('second')", 0])
    replace = page.get_by_label("new version of that bot")
    expect(replace).to_be_hidden()
    page.get_by_role("main").get_by_role("button", name="Upload").click()
    expect(page.locator("#problems")).to_contain_text("already have a bot named Caesar")
    page.problems.clear()  # Chromium logs every refusal
    look(page)
    replace.check()
    press(page, "Upload")
    expect(page).to_have_title(re.compile("Caesar v2"))


def test_the_editor_offers_each_starter_but_never_overwrites_work(site, page):
    sign_up(page, site, "edsger")
    editor, language = page.get_by_role("textbox", name="Code"), page.get_by_label("Language")
    language.select_option("go")
    expect(editor).to_have_value(re.compile("package main"))
    editor.fill("func choose() {")
    editor.press("Enter")
    language.select_option("rust")
    expect(editor).to_have_value("func choose() {\n    ")


def test_the_log_in_pages_keep_the_sites_standards(site, page):
    for path in ("/accounts/login/", "/accounts/password/reset/"):
        page.goto(site.url + path)
        look(page)


def test_the_api_can_be_read_and_tried_offline_under_the_sites_policy(site, page):
    page.goto(f"{site.url}/api/v1/docs")
    operation = page.locator("#operations-ladders-list_ladders")
    operation.get_by_role("button").first.click()
    expect(operation).to_contain_text("move_ms")
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text("/ladders/2p/")
