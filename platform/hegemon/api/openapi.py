"""What the OpenAPI description must say that cannot be read from the views' signatures."""

from http import HTTPStatus
from typing import Any, NoReturn

from django.http import HttpRequest
from django.urls import URLPattern, URLResolver, path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView
from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema

from hegemon.lib.refusals import Refused

_ERROR = {
    "description": "A refusal. `detail` names the cause and the fix.",
    "content": {
        "application/json": {
            "schema": {
                "type": "object",
                "properties": {"detail": {"type": "string"}},
                "required": ["detail"],
            }
        }
    },
}
_TOKEN: dict[str, list[str]] = {"OptionalToken": []}

NEEDS_TOKEN = {"x-needs-token": True}
"""An operation's `openapi_extra`."""


def returns_file(media_type: str) -> dict[str, Any]:
    """The `openapi_extra` of an operation that answers with a file."""
    return {"responses": {200: {"description": "The file.", "content": {media_type: {}}}}}


@csrf_exempt
def _no_such_operation(request: HttpRequest) -> NoReturn:
    raise Refused(
        "The API has no such address; none ends in a slash. /api/v1/docs lists them all.",
        HTTPStatus.NOT_FOUND,
    )


class DescribedApi(NinjaAPI):
    @property
    def urls(self) -> tuple[list[URLResolver | URLPattern], str, str]:
        """A wrong address leads to the description too."""
        patterns, app_name, namespace = super().urls
        root = path("", RedirectView.as_view(pattern_name="api:openapi-view"))
        return [root, *patterns, re_path("", _no_such_operation)], app_name, namespace

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        schema = super().get_openapi_schema(**options)
        for operations in schema["paths"].values():
            for operation in operations.values():
                operation["responses"]["4XX"] = _ERROR
                needs_token = operation.pop("x-needs-token", False)
                operation["security"] = [_TOKEN] if needs_token else [{}, _TOKEN]
        return schema

    def get_openapi_operation_id(self, operation: Any) -> str:
        return str(operation.view_func.__name__)
