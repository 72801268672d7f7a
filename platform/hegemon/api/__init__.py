"""The public API, at /api/v1. Its OpenAPI page is /api/v1/docs."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI

from hegemon.middleware import refusal_response
from hegemon.refusals import Refused

from . import bots, games, ladders
from .auth import OptionalToken

api = NinjaAPI(
    title="Hegemon",
    version="1",
    description=(
        "Send `Authorization: Bearer TOKEN`, with a token from your account's page. What is public "
        'needs none. A list is `{"items": […], "next": URL or null}`, an error `{"detail": …}`.'
    ),
    auth=OptionalToken(),
    urls_namespace="api",
)
for module in (bots, ladders, games):
    api.add_router("", module.router, tags=[module.__name__.rpartition(".")[2]])


@api.exception_handler(Refused)
def _refused(request: HttpRequest, refusal: Refused) -> HttpResponse:
    return refusal_response(request, refusal)


@api.exception_handler(PermissionDenied)
def _denied(request: HttpRequest, error: PermissionDenied) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=403)


@api.exception_handler(Http404)
def _missing(request: HttpRequest, error: Http404) -> HttpResponse:
    detail = "There is no such thing, or it is not yours to see. Check the id and the token."
    return api.create_response(request, {"detail": detail}, status=404)
