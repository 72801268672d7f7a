"""What django-allauth asks of the site: who may sign up, and what a log-in brings."""

import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailConfirmation
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from django.conf import settings
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import Resolver404, resolve, reverse

from hegemon.accounts import verified_addresses
from hegemon.accounts.models import User
from hegemon.contests import joining, teams
from hegemon.contests.models import Contest, Member
from hegemon.lib.http import absolute_url
from hegemon.lib.refusals import Refused

from .university import is_outsider

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return bool(settings.OPEN_SIGNUP)

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        _take_places(request, user)

    def get_signup_redirect_url(self, request: HttpRequest) -> str:
        return reverse("upload")

    # allauth would take these links' host from the request, which a stranger may have sent.
    def get_reset_password_from_key_url(self, key: str) -> str:
        link = super().get_reset_password_from_key_url(key)
        return absolute_url(self.request, urlsplit(link).path)

    def get_email_confirmation_url(self, request: HttpRequest, mail: EmailConfirmation) -> str:
        return absolute_url(request, reverse("account_confirm_email", args=[mail.key]))

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        site = {"name": "Hegemon", "domain": urlsplit(settings.PUBLIC_URL).netloc}
        try:
            super().send_mail(template_prefix, email, context | {"current_site": site})
        except OSError as error:
            logger.error("Mail could not be sent; check HEGEMON_EMAIL_URL: %s", error)
            raise Refused("The site could not send mail. Ask its staff for a link.") from None


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        verified_addresses.keep(sociallogin)

    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        is_listed = joining.places_for(verified_addresses.of_login(sociallogin)).exists()
        is_open = settings.OPEN_SIGNUP and not is_outsider(sociallogin)
        return is_open or is_listed or _is_invitation(sociallogin.state.get("next"))

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: SocialAccount) -> str:
        if isinstance(request.user, User):
            _take_places(request, request.user)
        return str(super().get_connect_redirect_url(request, socialaccount))

    def validate_disconnect(self, account: SocialAccount, accounts: QuerySet[Any]) -> None:
        if not settings.PASSWORDS and accounts.count() == 1:
            raise self.validation_error("disconnect_last")

    def on_authentication_error(self, request: HttpRequest, provider: Any, **facts: Any) -> None:
        if exception := facts.get("exception"):
            logger.warning("A log-in with %s failed: %r", provider.name, exception)


def _take_places(request: HttpRequest, user: User) -> None:
    for contest, is_taken in teams.claim_verified(user).items():
        if is_taken:
            messages.success(request, f"Your address is on the roster, so you are in {contest}.")
        else:
            messages.info(request, f"{contest} has a place for you. Open its page to take it.")


def _is_invitation(address: str | None) -> bool:
    try:
        route = resolve(urlsplit(address or "").path)
    except Resolver404:
        return False
    if route.url_name == "contest-invitation":
        return Member.objects.filter(invitation=route.kwargs["code"], user=None).exists()
    if route.url_name == "contest-open-invitation":
        contest = Contest.objects.filter(invitation=route.kwargs["code"]).first()
        return contest is not None and contest.phase in ("coming", "open")
    return False
