"""A form that is sent twice is done once, and logging in leads back to where one was."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from hegemon.accounts import sent_forms
from hegemon.accounts.models import SentForm, User
from hegemon.challenges import running
from hegemon.challenges.models import Challenge
from tests import bots

from .reading import Html

ALREADY_SENT = "You had already sent that form"


def form_of(client, path, **fields):
    """With the token of a newly drawn page."""
    elements = Html(client.get(path)).elements
    token = next(each["value"] for _, each in elements if each.get("name") == "csrfmiddlewaretoken")
    return {"csrfmiddlewaretoken": token, **fields}


def twin_of(client):
    """The same browser, had it thrown away every answer from now on."""
    twin = Client(enforce_csrf_checks=True)
    twin.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
    return twin


def let_time_pass(**span):
    SentForm.objects.update(updated=timezone.now() - timedelta(**span))


@pytest.fixture
def author(owner, browser_of):
    return twin_of(browser_of(owner))


@pytest.fixture
def slow_clicks(monkeypatch):
    monkeypatch.setattr(sent_forms, "_DOUBLE_CLICK", timedelta(hours=1))


@pytest.fixture
def play(author, bot, greedy, ladder):
    """The address and the fields of a challenge."""
    path = f"/bots/{greedy.pk}/challenge/"
    return path, form_of(author, path, bot=bot.pk, ladder=ladder.pk, deals=1)


def test_a_double_click_starts_one_challenge_and_a_new_page_another(author, play):
    path, fields = play
    assert author.post(*play).url == author.post(*play).url
    assert Challenge.objects.count() == 1
    author.post(path, fields | form_of(author, path))
    assert Challenge.objects.count() == 2


def test_a_copy_that_arrives_while_the_first_is_handled_waits_for_it(
    transactional_db, author, play, monkeypatch
):
    if connection.vendor == "sqlite":
        pytest.skip("threads cannot share the tests' SQLite database")
    copy_waits, start = threading.Event(), running.challenge

    def start_once_the_copy_waits(*arguments):
        assert copy_waits.wait(30)
        return start(*arguments)

    def send(client):
        try:
            return client.post(*play).url
        finally:
            connection.close()

    monkeypatch.setattr(running, "challenge", start_once_the_copy_waits)
    monkeypatch.setattr(sent_forms, "sleep", lambda seconds: copy_waits.set())
    with ThreadPoolExecutor() as pool:
        answers = set(pool.map(send, [twin_of(author), twin_of(author)]))
    assert answers == {Challenge.objects.get().get_absolute_url()}


def test_a_form_whose_first_copy_never_finished_is_not_done_again(author, play, monkeypatch):
    author.post(*play)
    SentForm.objects.update(location="")
    monkeypatch.setattr(sent_forms, "_WAIT_SECONDS", 0.1)
    reply = author.post(*play)
    assert (reply.status_code, Challenge.objects.count()) == (409, 1)
    assert "see whether it worked" in reply.text


def test_a_double_click_on_sign_up_ends_logged_in(furnished, client, slow_clicks):
    words = dict.fromkeys(["password1", "password2"], "a long new phrase")
    fields = form_of(client, "/accounts/signup/", username="newcomer", **words)
    twin_of(client).post("/accounts/signup/", fields)
    page = twin_of(client).post("/accounts/signup/", fields, follow=True)
    assert page.context["user"] == User.objects.get()


def test_a_double_click_shows_the_first_message_and_a_late_copy_says_that_it_did_nothing(
    author, bot, slow_clicks
):
    path, fields = f"/bots/{bot.pk}/withdraw/", form_of(author, f"/bots/{bot.pk}/settings/")
    first, second = (twin_of(author).post(path, fields, follow=True) for _ in range(2))
    let_time_pass(hours=2)
    late = author.post(path, fields, follow=True)
    said = [list(map(str, page.context["messages"])) for page in (first, second, late)]
    assert said[0] == said[1] != []
    assert [text.startswith(ALREADY_SENT) for text in said[2]] == [True]


def test_a_reload_makes_no_second_token_and_the_secret_is_not_kept(author, owner):
    fields = form_of(author, "/account/", name="laptop")
    secret = author.post("/account/", fields).context["secret"]
    again = author.post("/account/", fields, follow=True)
    assert owner.tokens.count() == 1
    assert ALREADY_SENT in again.text
    assert secret not in again.text + str(SentForm.objects.values().get())


def test_one_page_may_change_its_mind(author, owner):
    fields = form_of(author, "/account/profile/")
    for about in "ABA":
        author.post("/account/profile/", fields | {"about": about})
        assert User.objects.get(pk=owner.pk).about == about


def test_a_refused_form_may_be_sent_again(author, play, settings):
    settings.CHALLENGES_PER_HOUR = 1
    path, fields = play
    author.post(path, fields | form_of(author, path))
    assert author.post(*play).status_code == 429
    settings.CHALLENGES_PER_HOUR = 2
    assert author.post(*play).status_code == 302
    assert Challenge.objects.count() == 2


def test_files_are_compared_by_their_content(author, bot):
    path = f"{reverse('upload')}?bot={bot.pk}"
    fields = form_of(author, path, name="scout")
    for comment in ("# one", "# one", "# two"):
        file = io.BytesIO(f"{bots.source()}\n{comment}".encode())
        file.name = "main.py"
        assert author.post(path, fields | {"file": file}).status_code == 302
    assert bot.versions.count() == 3


def test_upkeep_drops_the_cookies_soon_and_the_rest_later(author, play):
    author.post(*play)
    let_time_pass(minutes=1)
    sent_forms.forget_old()
    assert SentForm.objects.get().cookies is None
    let_time_pass(days=15)
    sent_forms.forget_old()
    assert not SentForm.objects.exists()


@pytest.mark.parametrize(
    ("referrer", "back"),
    [("http://testserver/account/?a=1", "/account/?a=1"), ("http://example.org/x", "/"), ("", "/")],
)
def test_a_form_sent_after_the_log_in_expired_leads_back_to_its_page(author, bot, referrer, back):
    fields = form_of(author, "/account/")
    del author.cookies["sessionid"]
    asked = author.post(f"/bots/{bot.pk}/withdraw/", fields, headers={"Referer": referrer})
    assert "You were logged out, so nothing was changed" in author.get(asked.url).text
    assert not SentForm.objects.exists()
    fields = form_of(author, asked.url, login="owner", password="owner's password")
    assert author.post(asked.url, fields).url == back


OWN_PAGE = {"Origin": "http://testserver"}


def test_what_was_typed_outlives_the_log_in_and_is_stored_nowhere(author, owner):
    fields = form_of(author, "/account/profile/", about="</textarea> & more")
    del author.cookies["sessionid"]
    kept = author.post("/account/profile/", fields, headers=OWN_PAGE)
    assert "you are logged out" in kept.text
    assert "\n&lt;/textarea&gt; &amp; more</textarea>" in kept.text
    assert "sessionid" not in kept.cookies

    login = form_of(author, "/accounts/login/", login="owner", password="owner's password")
    author.post("/accounts/login/", login)
    outdated = author.post("/account/profile/", fields, headers=OWN_PAGE)
    assert "Send it again" in outdated.text
    assert outdated.context["fields"] == [("about", "About", fields["about"])]
    assert User.objects.get(pk=owner.pk).about == ""


@pytest.mark.parametrize("is_logged_in", [True, False])
@pytest.mark.parametrize(
    ("path", "field", "origin"),
    [
        ("/account/delete/", "proof", "http://testserver"),
        ("/accounts/password/change/", "oldpassword", "http://testserver"),
        ("/account/profile/", "about", "http://example.org"),
        ("/account/profile/", "about", "null"),
        ("/account/profile/", "about", None),
    ],
)
def test_no_password_and_no_other_sites_form_is_given_back(
    author, path, field, origin, is_logged_in
):
    fields = form_of(author, path, **{field: "what was typed"})
    if is_logged_in:
        fields["csrfmiddlewaretoken"] = "x" * 64
    else:
        del author.cookies["sessionid"]
    answer = author.post(path, fields, headers={"Origin": origin} if origin else {}, follow=True)
    assert "what was typed" not in answer.text
    assert "That form has expired" in answer.text or "You were logged out" in answer.text


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("/ladders/2p/?q=a", "?next=/ladders/2p/%3Fq%3Da"),
        ("/accounts/signup/?next=/games/", "?next=/games/"),
        ("/accounts/login/", ""),
        ("/", ""),
    ],
)
def test_log_in_and_sign_up_remember_the_page(furnished, client, path, query):
    links = Html(client.get(path)).links
    assert {f"/accounts/login/{query}", f"/accounts/signup/{query}"} <= set(links)
