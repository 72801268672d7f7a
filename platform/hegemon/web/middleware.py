"""Turns a refusal into a page or a JSON reply, and refuses what no view should have to meet."""

import logging
import time
from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.db import OperationalError, connection
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse

from hegemon.lib.http import refusal_response
from hegemon.lib.refusals import Refused, game_failed
from hegemon_kit.rules import GameError

logger = logging.getLogger(__name__)

_MIB = 1024 * 1024
_SECONDS_TO_DRAIN = 1.0


class RefusalMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            _refuse_oversize(request)
            _refuse_nul(request)
        except Refused as refusal:
            return refusal_response(request, refusal)
        response = self._get_response(request)
        if isinstance(response, HttpResponseNotAllowed):
            return _wrong_method_response(request, allowed=response["Allow"])
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError) and not _database_answers():
            return _outage_response(request, error)
        if isinstance(error, GameError):
            error = game_failed(error)
        return refusal_response(request, error) if isinstance(error, Refused) else None


def _wrong_method_response(request: HttpRequest, allowed: str) -> HttpResponse:
    """Django's own is blank."""
    allowed = ", ".join(sorted(allowed.split(", ")))  # the API's come in no fixed order
    cure = "Go back, and use the page's own button or link."
    if request.path.startswith("/api/"):
        cure = "/api/v1/docs lists the routes."
    text = f"This address takes only {allowed}. {cure}"
    response = refusal_response(request, Refused(text, HTTPStatus.METHOD_NOT_ALLOWED))
    response["Allow"] = allowed
    return response


def _database_answers() -> bool:
    return connection.connection is not None and connection.is_usable()


def _outage_response(request: HttpRequest, error: Exception) -> HttpResponse:
    """In plain text, because the frame of every page needs the database."""
    logger.warning("The database is down: %s", error)
    text = "The site cannot reach its database just now. Try again in a moment."
    response = HttpResponse(text, content_type="text/plain")
    if request.path.startswith("/api/"):
        response = JsonResponse({"detail": text})
    response.status_code, response["Retry-After"] = HTTPStatus.SERVICE_UNAVAILABLE, 5
    return response


def _refuse_oversize(request: HttpRequest) -> None:
    """No Django setting caps an uploaded file, which would otherwise be spooled whole."""
    most, length = settings.BUNDLE_LIMITS.upload_mib, str(request.META.get("CONTENT_LENGTH"))
    # One more mebibyte is for the form's other fields. The exact limit is tested on unpacking.
    if length.isdecimal() and int(length) > (most + 1) * _MIB:
        # A client that is still sending would see a broken connection in place of the reason.
        deadline = time.monotonic() + _SECONDS_TO_DRAIN
        while time.monotonic() < deadline and request.read(64 * 1024):
            pass
        raise Refused(
            f"The upload is {int(length) / _MIB:,.0f} MiB, and the limit is {most} MiB. "
            "Leave out virtual environments, build folders and data that the bot does not read.",
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        )


def _refuse_nul(request: HttpRequest) -> None:
    """PostgreSQL cannot even search for it."""
    if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
        raise Refused("The address holds a NUL character. Remove the %00 from it.")
