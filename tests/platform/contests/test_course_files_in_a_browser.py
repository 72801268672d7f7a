"""A lecturer brings a learning platform's files, and a student logs in with the university's."""

import pytest
import requests
from playwright.sync_api import expect

from hegemon.bots.models import Version
from hegemon.lib import login_providers
from tests.arena.courses.test_downloads import zipped
from tests.browser import browser, follow, log_in, open_page, page, press  # noqa: F401
from tests.platform.accounts.test_providers import provider, providers_for  # noqa: F401

from . import course
from .test_copies import SOURCE
from .test_in_a_browser import look_over

# ruff: noqa: F811

pytestmark = [pytest.mark.services, pytest.mark.django_db(transaction=True)]

ROSTER = "Nimi,SID,Email\nAda Li,0071,ada@example.edu\nBo Ng,0072,bo@example.edu\nCy Ox,0073,\n"
GRADEBOOK = "Student,SID,Games 101 (4)\nPoints Possible,,10\nAda Li,71,%s\nBo Ng,72,%s\nDi Po,74,\n"


def give(page, label, name, data):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})
    press(page, "Preview")


def test_roster_submissions_copies_and_gradebook(
    live_server, page, contest, teacher, worker, monkeypatch
):
    monkeypatch.setattr("arena.similarity.play.POSITIONS", 30)
    log_in(page, live_server.url, teacher)
    page.goto(f"{live_server.url}/contests/course/people/roster/")
    give(page, "Roster file", "roster.csv", ROSTER.encode())
    page.get_by_text("1 unused column").click()
    page.get_by_label("Nimi", exact=True).select_option("Full name")
    press(page, "Use these columns")
    look_over(page)
    press(page, "Import 3 rows")

    follow(page, "Load submissions")
    files = {"liada_1_801_main.py": SOURCE, "ngbob_2_802_main.py": SOURCE.replace("best", "top")}
    give(page, "Zip of submissions", "all.zip", zipped(files))
    with page.expect_navigation():
        page.get_by_label("Who ngbob is").select_option("Bo Ng 0072")
    expect(page.get_by_role("button", name="Load 2 submissions")).to_be_visible()
    look_over(page)
    press(page, "Load 2 submissions")
    expect(page.get_by_text("Loaded 2 submissions")).to_be_visible()
    for version in Version.objects.filter(uploaded_by=teacher):
        course.pass_check(version)

    follow(page, "Grades")
    follow(page, "Likely copies")
    press(page, "Compare now")
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    while worker.work():
        pass
    page.reload()
    look_over(page)
    follow(page, "Compare")
    expect(page.locator(".side-by-side")).to_contain_text("top = sorted")
    look_over(page)

    course.add_milestone(contest)
    course.close(contest)
    course.measure(contest)
    follow(page, "Grades")
    page.get_by_label("Points for reaching 60% against house:greedy").fill("6")
    press(page, "Save the points")
    press(page, "Confirm")
    look_over(page)
    follow(page, "Fill in your gradebook")
    give(page, "Gradebook file", "grades.csv", (GRADEBOOK % ("", "")).encode())
    expect(page.locator("#unmatched")).to_contain_text("Di Po")
    look_over(page)
    with page.expect_download() as started:
        page.get_by_role("button", name="Download with 2 grades").click()
    assert started.value.path().read_text() == GRADEBOOK % (10, 10)


def test_a_student_needs_only_the_universitys_account(
    live_server, page, contest, desk, provider, settings, monkeypatch
):
    providers = providers_for(monkeypatch, OIDC_URL=provider, OIDC_CLIENT_ID="a", OIDC_SECRET="b")
    settings.SOCIALACCOUNT_PROVIDERS, settings.PASSWORDS = providers, False
    targets = {"form-action": ["'self'", *login_providers.form_targets(providers)]}
    directives = settings.CONTENT_SECURITY_POLICY["DIRECTIVES"] | targets
    settings.CONTENT_SECURITY_POLICY = {"DIRECTIVES": directives}
    course.enrol(desk, "Name,Email\nAda Li,ada@example.edu")
    requests.put(f"{provider}/users/ada", json={"email": "ada@example.edu", "email_verified": True})

    page.goto(f"{live_server.url}/contests/course/")
    look_over(page)
    assert not page.problems
    press(page, "Log in with your university")
    page.locator("input[name=sub]").fill("ada")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.get_by_label("Username").fill("owl")
    page.problems.clear()  # the provider's own page asks another host for its style
    look_over(page)
    press(page, "Make my account")
    expect(page.get_by_role("link", name="My entry")).to_be_visible()
    assert contest.members.get().user.username == "owl"
    page.goto(f"{live_server.url}/accounts/3rdparty/")
    look_over(page)
