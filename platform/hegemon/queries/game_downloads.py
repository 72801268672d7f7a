"""A game's files as responses, the same for pages and the API."""

import io
from http import HTTPStatus
from pathlib import Path

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404

from arena.games.files import RECORDED_PACKAGES
from arena.players.logs import as_text
from arena.rules import publishing
from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.games.models import GameVersion
from hegemon.lib.http import as_download
from hegemon.lib.refusals import Refused
from hegemon.matches import files


def replay_response(visitor: Visitor, game_id: int) -> HttpResponse:
    game = get_object_or_404(access.games(visitor), pk=game_id)
    response = HttpResponse(files.replay_bytes(game), content_type="application/json")
    return as_download(response, f"game-{game.pk}.json")


def log_response(visitor: Visitor, game_id: int, seat_number: int) -> HttpResponse:
    game = get_object_or_404(access.games(visitor), pk=game_id)
    seat = get_object_or_404(game.seats, number=seat_number)
    if not access.may_inspect(visitor, seat.bot):
        raise PermissionDenied("Only a bot's owner can read its logs.")
    return HttpResponse(as_text(files.log_of(seat)), content_type="text/plain; charset=utf-8")


def folder_response(version: GameVersion) -> FileResponse:
    """The public files of a game that the site hosts."""
    if not version.file:
        text = f"{version.game_id} comes with Hegemon. Play it with `--game {version.bundled}`."
        raise Refused(text, HTTPStatus.NOT_FOUND)
    files = publishing.files_to_download(source := version.source)
    if version.predates_public_files:  # so that it plays at home as it does here
        files[publishing.OLD_FOLDER_MARK] = Path(source, publishing.OLD_FOLDER_MARK)
    if version.packages and not any(name.lower() == "requirements.txt" for name in files):
        files["requirements.txt"] = Path(source, RECORDED_PACKAGES)
    content = io.BytesIO(publishing.pack(files))
    return FileResponse(content, as_attachment=True, filename=f"{version.folder_name}.zip")
