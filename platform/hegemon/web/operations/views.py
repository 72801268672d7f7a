import errno
import os
import sys
from http import HTTPStatus

from django.conf import settings
from django.contrib import messages
from django.db import Error as DatabaseError
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.views import defaults
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from prometheus_client import CONTENT_TYPE_LATEST

from arena.text import counted
from hegemon.lib.http import refusal_response
from hegemon.lib.refusals import Refused
from hegemon.operations import failures
from hegemon.operations.metrics import exposition
from hegemon.operations.problems import is_disk_full
from hegemon.operations.state import MAX_COUNTED, SiteState
from hegemon.web.shortcuts import for_staff


@require_safe
@for_staff
def status(request: HttpRequest) -> HttpResponse:
    context = {
        "state": SiteState(),
        "failures": failures.latest(),
        "most_counted": MAX_COUNTED,
        "most_listed": failures.MAX_LISTED,
    }
    return render(request, "operations/status.html", context)


@require_POST
@for_staff
def retry(request: HttpRequest, kind: str | None = None, number: int | None = None) -> HttpResponse:
    retried, dropped = failures.retry(kind, number)
    news = [f"Queued {counted(retried, 'job')} again."] if retried else []
    if dropped:
        news.append(
            f"Dropped {counted(dropped, 'match')} whose series is over or whose bot has changed."
        )
    messages.info(request, " ".join(news) or "There was nothing left to retry.")
    return redirect("status")


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Whether this process can serve pages; with ?games, also whether games can be played."""
    try:
        causes = list(dict.fromkeys(problem.cause for problem in SiteState().problems))
    except DatabaseError:
        causes = ["database"]
    parts = {"database": "database" not in causes, "games": not causes}
    is_well = parts["games" if "games" in request.GET else "database"]
    return JsonResponse(
        parts | {"causes": causes} if causes else parts,
        status=HTTPStatus.OK if is_well else HTTPStatus.SERVICE_UNAVAILABLE,
    )


def server_error(request: HttpRequest) -> HttpResponse:
    """The answer to any error that nothing else has handled. For the API it is JSON."""
    if _is_out_of_space(sys.exception()):
        text = (
            "The site's disk is full, so it cannot save anything now. You can still read pages. "
            "Tell the site's operator, and try again later."
        )
        return refusal_response(request, Refused(text, HTTPStatus.SERVICE_UNAVAILABLE))
    if request.path.startswith("/api/"):
        text = "The site failed, through no fault of yours. The error is in the server's log."
        return refusal_response(request, Refused(text, HTTPStatus.INTERNAL_SERVER_ERROR))
    return defaults.server_error(request)


def _is_out_of_space(error: BaseException | None) -> bool:
    signs = ("disk is full", os.strerror(errno.ENOSPC))  # from SQLite, and from all others
    return isinstance(error, OperationalError | OSError) and (
        any(sign in str(error) for sign in signs) or is_disk_full()
    )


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
