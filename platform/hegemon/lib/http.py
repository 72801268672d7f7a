"""Addresses and responses that the pages and the API share."""

from http import HTTPStatus
from typing import TypeVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from .refusals import Refused

Response = TypeVar("Response", bound=HttpResponseBase)


def absolute_url(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def accepts_gzip(request: HttpRequest) -> bool:
    return "gzip" in request.headers.get("Accept-Encoding", "")


def as_download(response: Response, name: str) -> Response:
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


def refusal_response(request: HttpRequest, refusal: Refused) -> HttpResponse:
    response: HttpResponse
    if request.path.startswith("/api/"):
        response = JsonResponse({"detail": str(refusal)}, status=refusal.status)
    else:
        response = render(request, "refused.html", {"refusal": refusal}, status=refusal.status)
    if refusal.wait_seconds:
        refusal.prepare_retry()
        response["Retry-After"] = refusal.wait_seconds
        if request.method == "GET" and refusal.status == HTTPStatus.SERVICE_UNAVAILABLE:
            response["Refresh"] = refusal.wait_seconds
    return response
