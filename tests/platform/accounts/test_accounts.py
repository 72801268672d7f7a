import re

import pytest

from hegemon import settings as site_settings
from hegemon.accounts.models import ApiToken, User
from hegemon.accounts.secret_links import new_setup_path, password_reset_path
from hegemon.web.accounts.forms import MAX_TOKENS

NEW_PASSWORD = {"password1": "a long new phrase", "password2": "a long new phrase"}


def test_signing_up_needs_no_mail_address(furnished, client):
    page = client.post("/accounts/signup/", {"username": "newcomer", **NEW_PASSWORD}, follow=True)
    assert page.context["user"].username == "newcomer"


def test_sign_up_can_be_closed(furnished, client, settings):
    settings.OPEN_SIGNUP = False
    client.post("/accounts/signup/", {"username": "newcomer", **NEW_PASSWORD})
    assert not User.objects.exists()


def test_the_setup_link_makes_one_staff_account_once(furnished, browser_of):
    outdated, link = new_setup_path(), new_setup_path()
    for name, path, status in [("a", outdated, 404), ("b", link, 302), ("c", link, 404)]:
        assert browser_of(None).post(path, {"username": name, **NEW_PASSWORD}).status_code == status
    assert list(User.objects.values_list("username", "is_superuser")) == [("b", True)]
    assert new_setup_path() is None


def test_a_reset_link_sets_a_password_once(outsider, browser_of):
    link, browser = password_reset_path(outsider), browser_of(None)
    browser.post(browser.get(link).url, NEW_PASSWORD)
    outsider.refresh_from_db()
    assert outsider.check_password("a long new phrase")
    assert browser_of(None).get(link).context["token_fail"]


def test_links_in_mail_lead_to_the_public_address(outsider, browser_of, mailoutbox, settings):
    settings.PUBLIC_URL, settings.ALLOWED_HOSTS = "http://bots.example.org", ["*"]
    fields, host = {"action_add": "", "email": "outsider@example.org"}, {"Host": "other.example"}
    browser_of(outsider).post("/accounts/email/", fields, headers=host)
    browser_of(None).post("/accounts/password/reset/", fields, headers=host)
    confirmation, reset = (mail.body for mail in mailoutbox)
    assert "http://bots.example.org/accounts/confirm-email/" in confirmation
    assert "http://bots.example.org/accounts/password/reset/key/" in reset
    assert "other.example" not in confirmation + reset


def test_without_a_mail_server_no_link_is_printed(staff, client, settings, capfd, caplog):
    settings.EMAIL_BACKEND = site_settings.EMAIL_BACKEND
    User.objects.update(email="staff@example.org")
    page = client.post("/accounts/password/reset/", {"email": "staff@example.org"}, follow=True)
    assert "sends no mail" in page.text
    assert "/key/" not in "".join([*capfd.readouterr(), caplog.text])


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(owner, browser_of, client):
    browser = browser_of(owner)
    secret = re.search(r"hgm_[\w-]{43}", browser.post("/account/", {"name": "laptop"}).text)[0]
    assert secret not in browser.get("/account/").text
    assert secret not in str(ApiToken.objects.values().get())

    headers = {"Authorization": f"Bearer {secret}"}
    assert client.get("/api/v1/me", headers=headers).json()["username"] == "owner"
    browser.post(f"/account/tokens/{owner.tokens.get().pk}/revoke/")
    assert client.get("/api/v1/me", headers=headers).status_code == 401


def test_guessing_passwords_is_stopped(owner, client):
    for password in [*"12345", "owner's password"]:
        page = client.post("/accounts/login/", {"login": "owner", "password": password})
    assert "Too many failed login attempts" in page.text


@pytest.mark.parametrize("act", ["login", "signup"])
def test_one_address_can_only_try_so_often_whatever_it_claims(furnished, browser_of, settings, act):
    assert settings.ACCOUNT_RATE_LIMITS[act].endswith("/ip")
    settings.ACCOUNT_RATE_LIMITS = settings.ACCOUNT_RATE_LIMITS | {act: "2/h/ip"}
    replies = [
        browser_of(None).post(f"/accounts/{act}/", {}, headers={"X-Forwarded-For": f"192.0.2.{n}"})
        for n in range(3)
    ]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert "Too many tries" in replies[-1].text


def test_a_profile_shows_what_one_wrote_as_text_beside_ones_bots(owner, bot, browser_of, client):
    browser_of(owner).post("/account/profile/", {"about": "<script>\x1b[2J", "is_staff": "on"})
    page = client.get("/@owner/")
    assert "&lt;script&gt;\\x1b[2J" in page.text
    assert bot.get_absolute_url() in page.text
    assert not page.context["person"].is_staff


def test_tokens_are_limited(owner, browser_of):
    for _ in range(MAX_TOKENS):
        ApiToken.issue(owner, "old")
    assert "Revoke one first" in browser_of(owner).post("/account/", {"name": "new"}).text
    assert owner.tokens.count() == MAX_TOKENS


def test_a_site_without_mail_says_whom_to_ask_for_a_reset(furnished, client):
    assert "sends no mail" in client.get("/accounts/password/reset/").text


@pytest.mark.parametrize("has_mail", [False, True])
def test_a_new_address_is_said_to_get_mail_only_if_it_does(owner, browser_of, settings, has_mail):
    settings.HAS_MAIL = has_mail
    fields = {"action_add": "", "email": "owner@example.org"}
    page = browser_of(owner).post("/accounts/email/", fields, follow=True).text
    assert ("was sent" in page, "sends no mail" in page) == (has_mail, not has_mail)


@pytest.mark.parametrize("revoke", [False, True])
@pytest.mark.parametrize("way", ["change", "set", "reset"])
def test_a_new_password_offers_to_end_the_tokens(owner, outsider, browser_of, way, revoke):
    user = outsider if way == "set" else owner
    ApiToken.issue(user, "laptop")
    browser = browser_of(None if way == "reset" else user)
    path = f"/accounts/password/{way}/"
    if way == "reset":
        path = browser.get(password_reset_path(user)).url
    assert "Also revoke my 1 API token" in browser.get(path).text
    fields = {"oldpassword": "owner's password", "revoke_tokens": revoke, **NEW_PASSWORD}
    page = browser.post(path, fields, follow=True).text
    assert ("Revoked 1 API token" if revoke else "You still have 1 API token") in page
    assert user.tokens.exists() != revoke
    assert User.objects.get(pk=user.pk).check_password(NEW_PASSWORD["password1"])


def test_a_profile_is_found_in_any_case(furnished, client):
    for name in ("Alice", "Émile"):
        person = User.objects.create_user(name)
        assert client.get(f"/@{name.lower()}/").url == person.get_absolute_url()
    assert client.get("/@alica/").status_code == 404
