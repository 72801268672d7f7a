"""The OpenAPI description as a page of the site.

django-ninja's own page, Swagger UI, fails the accessibility check that the site's pages pass.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

from hegemon.lib.http import absolute_url

Json = dict[str, Any]
_PREFIX = "/api/v1"


class Field(NamedTuple):
    name: str
    kind: str
    place: str
    is_required: bool
    description: str


class Operation(NamedTuple):
    anchor: str
    tag: str
    method: str
    path: str
    description: str
    needs_token: bool
    takes: list[Field]
    status: int
    media_type: str
    gives: list[Field]


class ReferencePage(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        schema = api.get_openapi_schema()
        reader = _Reader(schema["components"]["schemas"])
        url = absolute_url(request, _PREFIX)
        context = {
            "description": api.description,
            "operations": [
                reader.operation(method, path, operation)
                for path, operations in schema["paths"].items()
                for method, operation in operations.items()
            ],
            "example": (
                f'curl -H "Authorization: Bearer $TOKEN" -F name=scout -F file=@main.py '
                f"{url}/bots\n"
                f"curl {url}/ladders/2p/standings"
            ),
        }
        return render(request, "api/reference.html", context)


class _Reader:
    def __init__(self, components: Json) -> None:
        self._components = components

    def operation(self, method: str, path: str, described: Json) -> Operation:
        takes = [
            self._field(each["name"], each["schema"], each["in"], each["required"])
            for each in described["parameters"]
        ]
        for media_type, body in described.get("requestBody", {}).get("content", {}).items():
            takes += self._fields(body["schema"], "JSON" if "json" in media_type else "form")
        status, response = next(iter(described["responses"].items()))
        [(media_type, content)] = response["content"].items()
        return Operation(
            described["operationId"],
            described["tags"][0],
            method.upper(),
            path.removeprefix(_PREFIX),
            described.get("description", ""),
            {} not in described["security"],
            takes,
            status,
            media_type,
            list(self._fields(content.get("schema", {}), "")),
        )

    def _fields(self, schema: Json, place: str, path: str = "") -> Iterator[Field]:
        """Nested ones too, named as in `items[].seats[].rank`."""
        schema = self._resolved(schema)
        for option in schema.get("anyOf", ()):
            yield from self._fields(option, place, path)
        if "items" in schema:
            yield from self._fields(schema["items"], place, f"{path}[]")
        for name, inner in schema.get("properties", {}).items():
            full_name = f"{path}.{name}".removeprefix(".")
            yield self._field(full_name, inner, place, name in schema.get("required", ()))
            yield from self._fields(inner, place, full_name)

    def _field(self, name: str, schema: Json, place: str, is_required: bool) -> Field:
        description = schema.get("description", "")
        if place and schema.get("default"):
            description += f" By default {schema['default']}."
        return Field(name, self._kind(schema), place, is_required, description.strip())

    def _kind(self, schema: Json) -> str:
        schema = self._resolved(schema)
        if "anyOf" in schema:
            return " or ".join(map(self._kind, schema["anyOf"]))
        if "enum" in schema:
            return " or ".join(f'"{value}"' for value in schema["enum"])
        if "items" in schema:
            return f"list of {self._kind(schema['items'])}s"
        formats = {"binary": "file", "date-time": "ISO 8601 time"}
        return formats.get(schema.get("format", ""), str(schema["type"]).replace("array", "list"))

    def _resolved(self, schema: Json) -> Json:
        name = schema.get("$ref", "").rpartition("/")[2]
        return dict(self._components[name]) if name else schema
