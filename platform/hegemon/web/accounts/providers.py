"""Logging in with a university's account or GitHub, and taking the roster's place for it."""

import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from django.conf import settings
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import Resolver404, resolve

from hegemon.accounts import verified_addresses
from hegemon.accounts.models import User
from hegemon.contests import joining, teams
from hegemon.contests.models import Contest, Member

logger = logging.getLogger(__name__)


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        verified_addresses.keep(sociallogin)

    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        is_listed = joining.places_for(verified_addresses.of_login(sociallogin)).exists()
        return settings.OPEN_SIGNUP or is_listed or _is_invitation(sociallogin.state.get("next"))

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: SocialAccount) -> str:
        if isinstance(request.user, User):
            take_places(request, request.user)
        return str(super().get_connect_redirect_url(request, socialaccount))

    def validate_disconnect(self, account: SocialAccount, accounts: QuerySet[Any]) -> None:
        if not settings.PASSWORDS and accounts.count() == 1:
            raise self.validation_error("disconnect_last")

    def on_authentication_error(self, request: HttpRequest, provider: Any, **facts: Any) -> None:
        if exception := facts.get("exception"):
            logger.warning("A log-in with %s failed: %r", provider.name, exception)


def take_places(request: HttpRequest, user: User) -> None:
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
