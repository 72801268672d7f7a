"""Gives a form back to its sender, if it failed because their log-in had ended or changed.

The site stores nothing: the answer is a page that holds the fields, and sends them to its own
address again. That takes a press of its button, and every field is in sight.
"""

import re
from http import HTTPStatus

from django.conf import settings
from django.forms.utils import pretty_name
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views import csrf

_TOKEN = "csrfmiddlewaretoken"
_PASSWORD_FIELD = re.compile("password|secret|proof")


def given_back(request: HttpRequest) -> HttpResponse | None:
    """None if there is nothing to give back, or it would not be safe."""
    # No page can forge this header, so another site cannot have its own fields offered as ours.
    own_origins = {settings.PUBLIC_URL, f"{request.scheme}://{request.get_host()}"} - {""}
    if request.headers.get("Origin") not in own_origins:
        return None
    sent = request.POST
    fields = [
        (name, pretty_name(name), value)
        for name in sent
        if name != _TOKEN
        for value in sent.getlist(name)
    ]
    if not fields or any(map(_PASSWORD_FIELD.search, sent)):
        return None
    context = {"fields": fields, "files": list(request.FILES.items())}
    return render(request, "unsent_form.html", context, status=HTTPStatus.FORBIDDEN)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Logging in changes the token, which outdates the forms in all other tabs."""
    has_cookie = settings.CSRF_COOKIE_NAME in request.COOKIES
    return (has_cookie and given_back(request)) or csrf.csrf_failure(request, reason)
