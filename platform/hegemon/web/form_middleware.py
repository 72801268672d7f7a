"""What holds for every form: sent twice it is done once, and logging in leads back to it.

Django masks the CSRF token differently for each page. So the same token with the same
fields is the same form again, and no template or view needs a field of its own. A form counts as
done when its view redirects, or calls `mark_done`.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit, urlunsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import url_has_allowed_host_and_scheme

from hegemon.accounts import sent_forms
from hegemon.accounts.models import SentForm, digest_of
from hegemon.lib.http import refusal_response
from hegemon.lib.refusals import Refused

from .unsent_forms import given_back

_CLAIM, _IS_DONE = "hegemon.form_claim", "hegemon.form_is_done"


def mark_done(request: HttpRequest) -> None:
    """For a view that changes something and cannot redirect, because it shows a secret."""
    request.META[_IS_DONE] = True


class SendOnceMiddleware:
    """Stands outside the middleware that sets cookies, since they are a part of the answer."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self._get_response(request)
        if _CLAIM in request.META:
            # The answer must reach its reader. A claim that is left open only refuses a copy.
            with suppress(OperationalError):
                _settle(request, response, *request.META[_CLAIM])
        return response

    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        if request.method != "POST" or getattr(view, "csrf_exempt", False):
            return None
        token, *_others = request.POST.getlist("csrfmiddlewaretoken") or [""]
        # A script may send the cookie's own value, which is the same for every page.
        if token in ("", request.COOKIES.get(settings.CSRF_COOKIE_NAME)):
            return None
        page, digest = digest_of(token), _digest(request)
        try:
            first = sent_forms.claim(page, digest)
        except Refused as refusal:
            return refusal_response(request, refusal)
        except OperationalError:
            return None  # the view meets the same fault, and its answer names the cause
        if first:
            return _answer_again(request, first)
        request.META[_CLAIM] = page, digest
        return None


def _digest(request: HttpRequest) -> str:
    """Keyed, because the fields may hold a password."""
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            content = hashlib.sha256()
            for chunk in upload.chunks():
                content.update(chunk)
            upload.seek(0)
            files.append((field, upload.name, content.hexdigest()))
    session = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    sent = ascii((session, request.get_full_path(), list(request.POST.lists()), files))
    return salted_hmac("sent form", sent, algorithm="sha256").hexdigest()


def _settle(request: HttpRequest, response: HttpResponse, page: str, digest: str) -> None:
    if _IS_DONE in request.META:
        sent_forms.finish(page, digest, request.get_full_path(), cookies=None)
    elif "Location" in response and not _asks_to_log_in(response):
        cookies = [cookie.OutputString() for cookie in response.cookies.values()]
        sent_forms.finish(page, digest, response["Location"], cookies)
    else:
        sent_forms.release(digest)


def _answer_again(request: HttpRequest, first: SentForm) -> HttpResponse:
    response = HttpResponseRedirect(first.location)
    if sent_forms.is_double_click(first):
        for cookie in first.cookies or ():
            response.cookies.load(cookie)
    else:
        messages.warning(
            request,
            "You had already sent that form, so nothing was done this time. "
            "To do it again, reload the form's page first.",
        )
    return response


class ExpiredLoginMiddleware:
    """Gives the form back, or else leads back to its page. Its own address may have no page."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self._get_response(request)
        if request.method != "POST" or not _asks_to_log_in(response):
            return response
        if form := given_back(request):
            return form
        messages.warning(
            request, "You were logged out, so nothing was changed. Log in and send the form again."
        )
        referrer = request.headers.get("Referer")
        if not referrer or not url_has_allowed_host_and_scheme(referrer, request.get_host()):
            referrer = reverse("home")
        return redirect_to_login(urlunsplit(urlsplit(referrer)._replace(scheme="", netloc="")))


def _asks_to_log_in(response: HttpResponse) -> bool:
    pages = (reverse(settings.LOGIN_URL), reverse("admin:login"))
    return response.get("Location", "").startswith(tuple(f"{page}?next=" for page in pages))
