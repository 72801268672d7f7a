"""Real Chromium for tests, which must be marked `services`.

A folder's conftest.py takes the fixtures with
`from tests.browser import browser, open_page, page  # noqa: F401`.
"""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from tests.services import missing

DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 375, "height": 740}
PATIENCE_MS = 30_000

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_LOCAL_HOSTS = ("localhost", "127.0.0.1")
# No other host can be reached. Playwright's own way to refuse them would switch the cache off.
_RESOLVE = ", ".join(["MAP * ~NOTFOUND", *(f"EXCLUDE {host}" for host in _LOCAL_HOSTS)])
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    f"--host-resolver-rules={_RESOLVE}",
]
# Chromium logs most violations by itself, but not those that a script catches, as with eval.
_REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
  console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`));
"""


# Playwright keeps an event loop running, under which Django refuses the database. Ending both
# with the module leaves other tests as they were.
@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if path is None:
        missing("Chromium is not on PATH; on Debian, `apt-get install chromium`")
    expect.set_options(timeout=PATIENCE_MS)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setitem(os.environ, "DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        chromium = playwright.chromium.launch(executable_path=path, args=_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """Opens pages that share no cookies. Takes the options of Playwright's `new_context`.

    A console error, an uncaught exception, a CSP violation or a request to another host lands in
    the page's `problems`, and fails the test. One that a test expects, it removes from that list.
    """
    pages = []

    def open_one(**options):
        page = browser.new_context(**{"viewport": DESKTOP, **options}).new_page()
        page.set_default_timeout(PATIENCE_MS)
        _watch(page)
        pages.append(page)
        return page

    yield open_one
    for page in pages:
        page.context.close()
    assert [problem for page in pages for problem in page.problems] == []


@pytest.fixture
def page(open_page):
    return open_page()


def _watch(page):
    problems = page.problems = []

    def on_console(message):
        if message.type == "error":
            problems.append(f"console: {message.text} ({message.location['url']})")

    def on_request(request):
        if urlsplit(request.url).hostname not in (None, *_LOCAL_HOSTS):
            problems.append(f"request to another host: {request.url}")

    page.add_init_script(_REPORT_VIOLATIONS)
    page.on("console", on_console)
    page.on("pageerror", lambda error: problems.append(f"exception: {error}"))
    page.context.on("request", on_request)


def follow(page, name, role="link"):
    """Returns once the next page has loaded. A bare click may return while the old one is there."""
    with page.expect_navigation():
        page.get_by_role("main").get_by_role(role, name=name, exact=True).first.click()


def press(page, name):
    follow(page, name, role="button")


def log_in(page, site_url, user):
    """Without the form, on a site that shares this process's database, as `live_server` does."""
    client = Client()
    client.force_login(user)
    cookies = client.cookies.items()
    page.context.add_cookies(
        [{"name": name, "value": cookie.value, "url": site_url} for name, cookie in cookies]
    )


def assert_accessible(page):
    """No serious or critical finding from axe-core."""
    # axe would fetch imported style sheets by script, which a strict policy forbids.
    results = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    findings = [
        f"{violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in results.response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not findings, "\n".join(findings)


def assert_fits_a_phone(page):
    """No sideways scroll at 375 px."""
    former = page.viewport_size
    page.set_viewport_size(PHONE)
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size(former)
    assert width <= PHONE["width"], f"{page.url} is {width} px wide"
