"""Small things that many views need."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

from django.contrib.auth import decorators
from django.core.exceptions import PermissionDenied
from django.forms.renderers import TemplatesSetting
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict

from hegemon.accounts.models import User
from hegemon.games.models import GameVersion, HostedGame
from hegemon_kit.games import DEFAULT_GAME

Arguments = ParamSpec("Arguments")
Response = TypeVar("Response", bound=HttpResponseBase)


class UserRequest(HttpRequest):
    user: User


def login_required(
    view: Callable[Concatenate[UserRequest, Arguments], Response],
) -> Callable[Concatenate[HttpRequest, Arguments], Response]:
    """Django's decorator, with types that know that someone is logged in."""
    guarded = decorators.login_required(view)
    return cast(Callable[Concatenate[HttpRequest, Arguments], Response], guarded)


def submitted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to: nothing, unless it was posted."""
    return request.POST if request.method == "POST" else None


def chosen_version(request: HttpRequest, name: str | None = None) -> GameVersion:
    """From ?game=NAME&rules=NUMBER. By default, the current version of the site's main game."""
    games = {game.name: game for game in HostedGame.objects.with_rules()}
    usual = DEFAULT_GAME if DEFAULT_GAME in games else next(iter(games), "")
    if (game := games.get(name or request.GET.get("game") or usual)) is None:
        raise Http404
    if not (number := request.GET.get("rules")):
        return game.current
    for version in game.versions.all():
        if str(version.number) == number:
            return version
    raise Http404


class Renderer(TemplatesSetting):
    """Gives every `{{ form }}` the site's look."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def for_staff(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @decorators.login_required
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: object) -> HttpResponse:
        if not request.user.is_staff:
            raise PermissionDenied("This page is for the site's staff.")
        return view(request, **arguments)

    return guarded
