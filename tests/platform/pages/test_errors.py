import pytest
from django.test import Client
from django.views.defaults import server_error

from hegemon.lib.http import refusal_response
from hegemon.lib.refusals import Refused, TooFast
from tests.platform import making

from .reading import Html


def test_a_missing_page_offers_to_log_in_and_come_back(db, client):
    reply = client.get("/nothing/<b>?a=1")
    page = Html(reply)
    assert reply.status_code == 404
    assert "/accounts/login/?next=/nothing/%253Cb%253E%3Fa%3D1" in page.links
    assert "b" not in page.tags


def test_a_forbidden_page_says_why_and_who_is_logged_in(ladder, bot, greedy, outsider, browser_of):
    game = making.finished_match(ladder, [bot.current, greedy.current]).games.get(rotation=0)
    text = Html(browser_of(outsider).get(f"/games/{game.pk}/logs/0/")).text
    assert "Only a bot's owner can read its logs. You are logged in as outsider." in text


@pytest.mark.parametrize(("cookie", "cure"), [(None, "Allow cookies"), ("x" * 32, "reload")])
def test_a_form_that_fails_the_csrf_check_says_how_to_send_it_again(db, cookie, cure):
    client = Client(enforce_csrf_checks=True)
    if cookie:
        client.cookies["csrftoken"] = cookie
    reply = client.post("/accounts/login/")
    assert reply.status_code == 403
    assert cure in Html(reply).text


def test_an_unknown_host_names_the_setting_without_touching_the_database(client):
    reply = client.get("/", headers={"Host": "unknown.example"})
    assert reply.status_code == 400
    assert "HEGEMON_ALLOWED_HOSTS" in Html(reply).text


def test_the_page_for_a_crash_needs_no_database(rf):
    assert "Try again in a minute" in Html(server_error(rf.get("/"))).text


def test_going_too_fast_says_how_long_to_wait(rf):
    reply = refusal_response(rf.get("/"), TooFast("3 uploads an hour", 120))
    assert "Not so fast The limit is 3 uploads an hour. Try again in 2 minutes." in Html(reply).text


def test_a_refusals_commands_are_shown_as_code_and_the_rest_stays_text(rf):
    page = Html(refusal_response(rf.get("/"), Refused("<u>No</u>. Run `hegemon check <b>`.")))
    assert "<u>No</u>. Run hegemon check <b>." in page.text
    assert page.tags & {"code", "u", "b"} == {"code"}
