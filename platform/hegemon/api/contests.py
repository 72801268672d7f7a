from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router

from hegemon import access
from hegemon_kit.sides import RankedBy

from .pagination import Linked, Page, Paging

router = Router()


class ContestOut(Linked):
    slug: str = Field(description="What `POST /bots` takes as `contest`.")
    name: str
    game: str = Field(alias="ladder.game")
    ladder: str = Field(alias="ladder.slug", description="Its practice ladder.")
    sides: list[list[int]] = Field(alias="ladder.shape.sides", description="The seats of each.")
    ranked_by: RankedBy = Field(alias="ladder.shape.ranked_by")
    lower_is_better: bool = Field(alias="ladder.shape.lower_is_better")
    languages: list[str]
    team_size: int
    phase: Literal["coming", "open", "closed", "concluded"]
    opens: datetime
    deadline: datetime


@router.get("/contests", response=Page[ContestOut])
def list_contests(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    """The public contests, and the private ones that you are in."""
    return paging.of(request, access.contests(request.user))
