"""Closes the pages for passwords where they are off, and explains a provider that is down."""

import logging
from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from requests import RequestException

from hegemon.lib.http import refusal_response
from hegemon.lib.refusals import Refused

logger = logging.getLogger(__name__)


class LoginMethodsMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self._get_response(request)

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        if settings.PASSWORDS or not (route := _route(request)).startswith("account_"):
            return None
        if route == "account_signup":
            return redirect(f"{reverse('account_login')}?{request.GET.urlencode()}")
        is_sent = request.method not in ("GET", "HEAD")
        if "password" in route or (route == "account_login" and is_sent):
            text = "This site does not use passwords. Use a button on its log-in page."
            return refusal_response(request, Refused(text, HTTPStatus.FORBIDDEN))
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not (isinstance(error, RequestException) and _route(request).startswith("openid_")):
            return None
        logger.error("The log-in provider gave no answer; check HEGEMON_OIDC_URL: %s", error)
        text = "The log-in provider gave no answer. Try again soon, or tell the site's operator."
        return refusal_response(request, Refused(text, HTTPStatus.BAD_GATEWAY))


def _route(request: HttpRequest) -> str:
    return (request.resolver_match and request.resolver_match.url_name) or ""
