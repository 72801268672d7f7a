from typing import Any

from django.http import FileResponse, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from hegemon.games.models import GameVersion, HostedGame
from hegemon.queries import game_downloads

from .openapi import returns_file
from .pagination import Id, Linked, Page

router = Router()


class GameVersionOut(Schema):
    number: int
    options: dict[str, Any] = Field(description="Those of the open ladders that are no defaults.")
    bundled: bool = Field(description="It comes with Hegemon, and has no folder to download.")

    @staticmethod
    def resolve_bundled(version: GameVersion) -> bool:
        return bool(version.bundled)


class HostedGameOut(Linked):
    name: str = Field(description="What `POST /bots` takes as `game`.")
    title: str
    current_version: int = Field(alias="current.number")
    versions: list[GameVersionOut]


@router.get("/hosted-games", response=Page[HostedGameOut])
def list_hosted_games(request: HttpRequest) -> dict[str, Any]:
    """The games that bots can play on this site."""
    return {
        "items": list(HostedGame.objects.with_rules().prefetch_related("versions")),
        "next": None,
    }


@router.get("/hosted-games/{name}/folder", openapi_extra=returns_file("application/zip"))
def get_folder(request: HttpRequest, name: str, version: Id | None = None) -> FileResponse:
    """A game's folder, by default its current version."""
    game = get_object_or_404(HostedGame.objects.with_rules(), name=name)
    wanted = game.current if version is None else get_object_or_404(game.versions, number=version)
    return game_downloads.folder_response(wanted)
