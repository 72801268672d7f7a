"""The public API, at /api/v1. Its OpenAPI page is /api/v1/docs."""

from http import HTTPStatus

from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from ninja import Swagger
from ninja.errors import ValidationError

from hegemon.lib.http import refusal_response
from hegemon.lib.refusals import Refused, game_failed
from hegemon_kit.rules import GameError

from . import bots, challenges, contests, games, hosted_games, ladders, remote_bots
from .auth import OptionalToken
from .openapi import DescribedApi

api = DescribedApi(
    title="Hegemon",
    version="1",
    description=(
        "Send `Authorization: Bearer TOKEN`, with a token from your account's page. "
        "Public data needs no token. "
        'A list is `{"items": […], "next": URL or null}`, an error `{"detail": TEXT}`.'
    ),
    auth=OptionalToken(),
    docs=Swagger(settings={"validatorUrl": None}),  # or it would send our address to swagger.io
    urls_namespace="api",
)
for module in (bots, ladders, games, challenges, contests, hosted_games, remote_bots):
    api.add_router("", module.router, tags=[module.__name__.rpartition(".")[2].replace("_", " ")])


@api.exception_handler(Refused)
def _refused(request: HttpRequest, refusal: Refused) -> HttpResponse:
    response = refusal_response(request, refusal)
    if refusal.status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(GameError)
def _game_failed(request: HttpRequest, error: GameError) -> HttpResponse:
    return _refused(request, game_failed(error))


@api.exception_handler(PermissionDenied)
def _denied(request: HttpRequest, error: PermissionDenied) -> HttpResponse:
    return _refused(request, Refused(str(error), HTTPStatus.FORBIDDEN))


@api.exception_handler(Http404)
def _missing(request: HttpRequest, error: Http404) -> HttpResponse:
    detail = "This does not exist, or you may not see it. Check the id and the token."
    return _refused(request, Refused(detail, HTTPStatus.NOT_FOUND))


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    def name(place: tuple[str | int, ...]) -> str | int:
        return next(part for part in reversed(place) if isinstance(part, str))

    problems = [f"`{name(problem['loc'])}`: {problem['msg']}." for problem in error.errors]
    if "file" in request.POST:
        problems.append("`file` came as text. With curl, put @ before the path: -F file=@main.py")
    return _refused(request, Refused(" ".join(problems[:10]), HTTPStatus.UNPROCESSABLE_ENTITY))


@api.exception_handler(MultiPartParserError)
@api.exception_handler(SuspiciousOperation)
def _unreadable(request: HttpRequest, error: Exception) -> HttpResponse:
    return _refused(request, Refused(f"The request cannot be read. {error}"))
