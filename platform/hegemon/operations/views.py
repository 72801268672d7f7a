from collections.abc import Callable
from functools import wraps
from http import HTTPStatus

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from prometheus_client import CONTENT_TYPE_LATEST

from arena.text import counted

from . import failures
from .metrics import exposition
from .state import MOST_COUNTED, State

_NOTHING_TO_RETRY = "There was nothing left to retry."


def _for_staff(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @login_required
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: int) -> HttpResponse:
        if not request.user.is_staff:
            raise PermissionDenied("This page is for the site's staff.")
        return view(request, **arguments)

    return guarded


@require_safe
@_for_staff
def status(request: HttpRequest) -> HttpResponse:
    context = {
        "state": State(),
        "failed_checks": failures.failed_checks(),
        "failed_matches": failures.failed_matches(),
        "most_counted": MOST_COUNTED,
        "most_listed": failures.MOST_LISTED,
    }
    return render(request, "operations/status.html", context)


@require_POST
@_for_staff
def retry_checks(request: HttpRequest, **which: int) -> HttpResponse:
    retried = failures.retry_checks(**which)
    news = f"Queued {counted(retried, 'check')} again." if retried else _NOTHING_TO_RETRY
    messages.info(request, news)
    return redirect("status")


@require_POST
@_for_staff
def retry_matches(request: HttpRequest, **which: int) -> HttpResponse:
    retried, dropped = failures.retry_matches(**which)
    news = [f"Queued {counted(retried, 'match')} again."] if retried else []
    if dropped:
        news.append(
            f"Dropped {counted(dropped, 'match')} whose series is over or whose bot has moved on."
        )
    messages.info(request, " ".join(news) or _NOTHING_TO_RETRY)
    return redirect("status")


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Whether this process can serve pages; with ?games, also whether games can be played."""
    state = State()
    try:
        parts = {"database": True, "games": not state.problems}
    except DatabaseError:
        parts = {"database": False, "games": False}
    is_well = parts["games" if "games" in request.GET else "database"]
    return JsonResponse(parts, status=HTTPStatus.OK if is_well else HTTPStatus.SERVICE_UNAVAILABLE)


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token, given = settings.METRICS_TOKEN, request.headers.get("Authorization", "")
    if (token and constant_time_compare(given, f"Bearer {token}")) or request.user.is_staff:
        return HttpResponse(exposition(), content_type=CONTENT_TYPE_LATEST)
    return HttpResponse(
        "Set HEGEMON_METRICS_TOKEN on the site, and send it as a bearer token.\n",
        status=HTTPStatus.UNAUTHORIZED,
        content_type="text/plain",
        headers={"WWW-Authenticate": "Bearer"},
    )
