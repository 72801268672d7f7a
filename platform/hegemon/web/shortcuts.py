"""Small things that many views need."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar, cast

from django.contrib.auth import decorators
from django.http import HttpRequest, HttpResponseBase, QueryDict

from hegemon.accounts.models import User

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
