"""Logging in through a real OpenID Connect provider on loopback, and a stand-in for GitHub."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import oidc_provider_mock
import pytest
import requests
from allauth.socialaccount.providers.github.views import GitHubOAuth2Adapter
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from hegemon.accounts.models import User
from hegemon.accounts.secret_links import password_reset_path
from hegemon.contests import enrolment, teams
from hegemon.lib import login_providers
from tests.platform.contests import course

LOGIN = "/accounts/oidc/university/login/"
GOOGLE = "https://accounts.google.com"
ROSTER = "Name,Email,Team\nAda Li,ada@example.edu,Owls"


@pytest.fixture(scope="module")
def provider():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        with oidc_provider_mock.run_server_in_thread() as server:
            yield f"http://localhost:{server.server_port}"


def providers_for(monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(f"HEGEMON_{name}", value)
    return login_providers.from_environment()


@pytest.fixture
def log_in(provider, settings, monkeypatch, furnished):
    settings.SOCIALACCOUNT_PROVIDERS = providers_for(
        monkeypatch, OIDC_URL=provider, OIDC_CLIENT_ID="site", OIDC_SECRET="secret"
    )

    def log_in(who="ada", email="Ada@example.edu", verified=True, browser=None, **query):
        browser = browser or Client()
        claims = {"email": email} | ({} if verified is None else {"email_verified": verified})
        requests.put(f"{provider}/users/{who}", json=claims).raise_for_status()
        asked = browser.post(LOGIN, query).url
        answer = requests.post(asked, {"sub": who}, allow_redirects=False)
        return browser, finish(browser, answer.headers["Location"], who)

    return log_in


def finish(browser, callback, username):
    page = browser.get(callback, follow=True)
    if "Choose a username" in page.text:
        fields = {"username": username, "email": page.context["form"].initial["email"]}
        page = browser.post("/accounts/3rdparty/signup/", fields, follow=True)
    return page


@pytest.fixture
def contest(staff):
    return course.new_contest(staff, team_size=2)


@pytest.fixture
def desk(staff, browser_of, contest):
    return browser_of(staff)


def rows(contest):
    return list(contest.members.order_by("pk").values_list("name", "user__username"))


def test_a_verified_address_takes_its_place_even_where_sign_up_is_closed(
    log_in, contest, desk, settings
):
    settings.OPEN_SIGNUP = False
    course.enrol(desk, ROSTER)
    assert "Sign-up is closed" in log_in("bo", "bo@example.edu")[1].text
    browser, page = log_in()
    assert "so you are in Games 101" in page.text
    assert rows(contest) == [("Ada Li", "ada")]
    assert "Owls" in browser.get("/contests/course/team/").text
    assert log_in()[1].wsgi_request.user.username == "ada"


@pytest.mark.parametrize("verified", [False, "false", None])
def test_an_address_that_is_not_verified_claims_nothing(log_in, contest, desk, verified):
    course.enrol(desk, ROSTER)
    browser, _ = log_in(verified=verified)
    browser.post(f"/join/{contest.invitation}/")
    assert rows(contest) == [("Ada Li", None), ("", "ada")]


def test_the_same_address_does_not_open_someone_elses_account(log_in):
    User.objects.create_user("first", "ada@example.edu")
    assert log_in()[1].wsgi_request.user.username == "ada"


def test_an_address_that_someone_else_typed_does_not_block_its_owner(log_in, contest, desk):
    secret = {"password1": "a long secret", "password2": "a long secret"}
    typist = Client()
    typist.post("/accounts/signup/", {"username": "typist", "email": "ada@example.edu", **secret})
    typist.post(f"/join/{contest.invitation}/")
    course.enrol(desk, ROSTER)
    assert log_in()[1].wsgi_request.user.email == "ada@example.edu"
    assert rows(contest) == [("", "typist"), ("Ada Li", "ada")]


@pytest.mark.parametrize("corrected", [False, True])
def test_a_student_who_is_logged_in_gets_the_place_at_once(log_in, contest, desk, staff, corrected):
    browser, _ = log_in()
    assert browser.get("/contests/course/").status_code == 404
    course.enrol(desk, ROSTER.replace("ada@", "typo@") if corrected else ROSTER)
    if corrected:
        enrolment.correct(staff, contest.members.get(), {"email": "ada@example.edu"})
    assert "Owls" in browser.get("/contests/course/team/").text


def test_the_link_for_everybody_makes_no_second_row(log_in, contest, desk):
    browser, _ = log_in()
    course.enrol(desk, ROSTER)
    browser.post(f"/join/{contest.invitation}/")
    assert rows(contest) == [("Ada Li", "ada")]


def test_a_later_roster_finds_the_account_by_its_verified_address(log_in, contest, desk):
    log_in("owl")[0].post(f"/join/{contest.invitation}/")
    course.enrol(desk, ROSTER)
    assert rows(contest) == [("Ada Li", "owl")]


def test_connecting_merges_two_rows_and_asks_first_if_the_team_changes(
    log_in, contest, desk, browser_of
):
    course.enrol(desk, f"{ROSTER}\nBo Ng,bo@example.edu,")
    owl, bat = course.entrant(contest, "owl"), course.entrant(contest, "bat")
    log_in("bo", "bo@example.edu", browser=browser_of(bat), process="connect")
    teams.name_team(owl, contest, "Solo")
    browser, _ = log_in(browser=browser_of(owl), process="connect")
    assert rows(contest) == [("Ada Li", None), ("Bo Ng", "bat"), ("", "owl")]

    link = f"/invitation/{contest.members.get(user=None).invitation}/"
    assert link in browser.get("/contests/course/").text
    course.confirm(browser, browser.post(link))
    assert rows(contest) == [("Ada Li", "owl"), ("Bo Ng", "bat")]


def test_with_passwords_off_only_the_provider_lets_people_in(log_in, contest, owner, settings):
    settings.PASSWORDS = settings.OPEN_SIGNUP = False
    browser, link = Client(), f"/join/{contest.invitation}/"
    secret = {"login": "owner", "password": "owner's password"}
    assert browser.post("/accounts/login/", secret).status_code == 403
    assert browser.get(password_reset_path(owner)).status_code == 403
    new = {"username": "new", "password1": "a long secret", "password2": "a long secret"}
    for address in ("/accounts/signup/", link):
        page = browser.post(address, new, follow=True)
        assert (LOGIN in page.text, 'type="password"' in page.text) == (True, False)
    assert not User.objects.filter(username="new").exists()

    assert "Sign-up is closed" in log_in(next="/join/guessed/")[1].text
    browser, page = log_in(next=link)
    assert "Join as ada" in page.text
    account = User.objects.get(username="ada").socialaccount_set.get()
    assert "account" in browser.post("/accounts/3rdparty/", {"account": account.pk}).text
    account.refresh_from_db()


def test_a_provider_that_does_not_answer_is_named_as_the_cause(log_in, settings, provider):
    [app] = settings.SOCIALACCOUNT_PROVIDERS["openid_connect"]["APPS"]
    app["settings"]["server_url"] = f"{provider}/wrong"
    reply = Client().post(LOGIN)
    assert (reply.status_code, "provider gave no answer" in reply.text) == (502, True)


class GitHub(BaseHTTPRequestHandler):
    ANSWERS = {
        "/access_token_url": {"access_token": "token"},
        "/profile_url": {"id": 7, "login": "ada-codes", "email": "bo@example.edu"},
        "/emails_url": [
            {"email": "bo@example.edu", "primary": True, "verified": False},
            {"email": "ada@example.edu", "primary": False, "verified": True},
        ],
    }

    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(self.ANSWERS[self.path]).encode())

    do_POST = do_GET  # noqa: N815


def test_any_address_that_github_has_verified_counts(contest, desk, settings, monkeypatch):
    settings.SOCIALACCOUNT_PROVIDERS = providers_for(
        monkeypatch, GITHUB_CLIENT_ID="site", GITHUB_SECRET="secret"
    )
    course.enrol(desk, "Name,Email\nBo Ng,bo@example.edu\nAda Li,ada@example.edu")
    with HTTPServer(("127.0.0.1", 0), GitHub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            for path in GitHub.ANSWERS:
                address = f"http://127.0.0.1:{server.server_port}{path}"
                monkeypatch.setattr(GitHubOAuth2Adapter, path[1:], address)
            browser = Client()
            asked = parse_qs(urlsplit(browser.post("/accounts/github/login/").url).query)
            assert asked["scope"] == ["user:email"]
            callback = f"/accounts/github/login/callback/?code=1&state={asked['state'][0]}"
            finish(browser, callback, "ada")
        finally:
            server.shutdown()
    assert rows(contest) == [("Bo Ng", None), ("Ada Li", "ada")]


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"OIDC_URL": "https://login.example.edu"}, "OIDC_CLIENT_ID"),
        ({"OIDC_CLIENT_ID": "a", "OIDC_SECRET": "b"}, "OIDC_URL"),
        ({"OIDC_CLIENT_ID": "a", "OIDC_SECRET": "b", "OIDC_URL": "http://a.example"}, "https"),
        ({"OIDC_CLIENT_ID": "a", "OIDC_SECRET": "b", "OIDC_URL": GOOGLE}, "any Google account"),
        ({"OIDC_DOMAINS": "https://example.edu"}, "OIDC_DOMAINS"),
        ({"GITHUB_CLIENT_ID": "a"}, "GITHUB_SECRET"),
    ],
)
def test_half_a_providers_settings_stop_the_site(monkeypatch, variables, named):
    with pytest.raises(ImproperlyConfigured, match=named):
        providers_for(monkeypatch, **variables)
