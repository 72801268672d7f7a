from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router

from hegemon import access

from .pagination import Linked, Page, Paging

router = Router()


class ContestOut(Linked):
    slug: str = Field(description="What `POST /bots` takes as `contest`.")
    name: str
    game: str = Field(alias="ladder.game")
    ladder: str = Field(alias="ladder.slug", description="Its practice ladder.")
    languages: list[str]
    team_size: int
    phase: Literal["coming", "open", "closed", "concluded"]
    opens: datetime
    deadline: datetime


@router.get("/contests", response=Page[ContestOut])
def list_contests(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    """The public contests, and the private ones that you are in."""
    return paging.of(request, access.contests(request.user))
