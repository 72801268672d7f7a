"""A provider on loopback that differs from the standard as Entra, Shibboleth and Google do."""

import base64
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, unquote_plus, urlsplit

import jwt
import pytest
from django.test import Client

from hegemon.web.accounts import university
from tests.platform.accounts.test_providers import LOGIN, ROSTER, finish, providers_for, rows
from tests.platform.contests import course

CLIENT = ("https://bots.example.org/site", "a+b/c:d%")
ADA = {"email": "Ada@example.edu"}


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        url = self.server.url
        if self.path == "/userinfo":
            return self.answer(200, {"sub": "1"} | self.server.userinfo)
        places = {f"{name}_endpoint": f"{url}/{name}" for name in ("authorization", "token")}
        methods = ["client_secret_basic", "client_secret_post"]
        return self.answer(
            200,
            places
            | {"issuer": url, "jwks_uri": f"{url}/keys", "userinfo_endpoint": f"{url}/userinfo"}
            | {"token_endpoint_auth_methods_supported": methods},
        )

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        basic = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic "))
        sent = {
            "basic": tuple(map(unquote_plus, basic.decode().split(":", 1))),
            "post": (form.get("client_id"), form.get("client_secret")),
        }
        if sent[self.server.registered] != CLIENT:
            return self.answer(401, {"error": "invalid_client"})
        claims = {"iss": self.server.url, "aud": CLIENT[0], "sub": "1", "exp": time.time() + 600}
        id_token = jwt.encode(claims | self.server.id_token, "k" * 32)
        return self.answer(200, {"access_token": "token", "id_token": id_token})

    def answer(self, status, content):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())


@pytest.fixture
def log_in(settings, monkeypatch, furnished):
    def log_in(userinfo, id_token, registered="basic", domains=""):
        vars(server).update(userinfo=userinfo, id_token=id_token, registered=registered)
        settings.SOCIALACCOUNT_PROVIDERS = providers_for(
            monkeypatch,
            OIDC_URL=server.url,
            OIDC_CLIENT_ID=CLIENT[0],
            OIDC_SECRET=CLIENT[1],
            OIDC_DOMAINS=domains,
        )
        browser = Client()
        state = dict(parse_qsl(urlsplit(browser.post(LOGIN).url).query))["state"]
        page = finish(browser, f"{LOGIN}callback/?code=1&state={state}", "ada")
        return page.wsgi_request.user

    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield log_in
        server.shutdown()


@pytest.mark.parametrize("registered", ["basic", "post"])
def test_the_secret_is_sent_in_the_way_that_was_registered(log_in, registered):
    assert log_in(ADA, {}, registered).username == "ada"


@pytest.mark.parametrize(
    ("userinfo", "id_token", "domains", "is_verified"),
    [
        (ADA, ADA | {"xms_edov": True}, "", True),
        (ADA, ADA | {"xms_edov": "1"}, "", True),
        ({}, ADA | {"email_verified": "true"}, "", True),
        (ADA, ADA, "", False),
        (ADA, ADA, "other.example, @Example.edu", True),
        (ADA, ADA, "ample.edu", False),
        (ADA, ADA | {"xms_edov": False}, "example.edu", False),
        (ADA | {"email_verified": "false"}, {}, "example.edu", False),
        (ADA, {"email": "bo@example.edu", "xms_edov": True}, "", False),
    ],
)
def test_which_address_takes_its_place(
    log_in, staff, browser_of, userinfo, id_token, domains, is_verified
):
    contest = course.new_contest(staff, team_size=2)
    course.enrol(browser_of(staff), ROSTER)
    log_in(userinfo, id_token, domains=domains)
    assert rows(contest) == [("Ada Li", "ada" if is_verified else None)]


def test_another_providers_id_does_not_open_an_account(log_in, outsider):
    earlier = {"id_token": {"iss": "https://earlier.example"}}
    outsider.socialaccount_set.create(provider="university", uid="1", extra_data=earlier)
    assert log_in(ADA, ADA).username == "ada"
    outsider.socialaccount_set.all().delete()
    assert log_in(ADA, ADA).username == "ada"


def test_the_operator_is_told_if_the_provider_verifies_nothing(log_in, caplog):
    log_in(ADA, ADA)
    assert "set HEGEMON_OIDC_DOMAINS" in caplog.text


@pytest.mark.parametrize(
    ("is_google", "claims", "may_sign_up"),
    [
        (True, ADA | {"hd": "example.edu"}, True),
        (True, ADA, False),
        (True, {"email": "ada@other.example", "hd": "other.example"}, False),
        (False, {"email": "ada@students.example.edu"}, True),
        (False, {"email": "ada@other.example"}, False),
    ],
)
def test_only_the_universitys_accounts_sign_up(log_in, monkeypatch, is_google, claims, may_sign_up):
    if is_google:
        monkeypatch.setattr(university, "GOOGLE", "127.0.0.1")
    claims = claims | {"email_verified": True}
    assert log_in(claims, claims, domains="example.edu").is_authenticated == may_sign_up
