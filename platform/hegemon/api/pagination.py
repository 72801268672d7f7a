"""Lists in pages. The cursor is a key, not an offset, so every page costs the same."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest
from ninja import Field, Schema

from hegemon.lib.http import absolute_url

Item = TypeVar("Item")
Row = TypeVar("Row", bound=Model)
Id = Annotated[int, Field(ge=0, lt=2**63)]
Slug = Annotated[str, Field(pattern=r"^[-a-zA-Z0-9_]{1,50}$")]


class Linked(Schema):
    url: str = Field(description="Its page on the site.")

    @staticmethod
    def resolve_url(thing: Any, context: dict[str, Any]) -> str:
        return absolute_url(context["request"], thing.get_absolute_url())


class Page(Schema, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="The address of the next page.")


class Paging(Schema):
    limit: int = Field(100, ge=1, le=500, description="At most 500.")
    cursor: Id | None = Field(None, description="Follow `next`, which sets this.")

    def of(self, request: HttpRequest, rows: QuerySet[Row], key: str = "pk") -> dict[str, Any]:
        """A page of rows in rising order of a unique key."""
        if self.cursor is not None:
            rows = rows.filter(**{f"{key}__gt": self.cursor})
        found = list(rows.order_by(key)[: self.limit + 1])
        return self.cut(request, found, lambda row: getattr(row, key))

    def cut(
        self, request: HttpRequest, found: Sequence[Row], key: Callable[[Row], int]
    ) -> dict[str, Any]:
        """`found` holds one row more than the limit if there is another page."""
        items, following = found[: self.limit], None
        if len(found) > self.limit:
            query = request.GET.copy()
            query["cursor"] = str(key(items[-1]))
            following = absolute_url(request, f"{request.path}?{query.urlencode()}")
        return {"items": items, "next": following}
