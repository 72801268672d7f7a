"""A game's files as responses, the same for pages and the API."""

import io
from http import HTTPStatus
from pathlib import Path

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from arena.games.files import RECORDED_PACKAGES
from arena.players.logs import as_text
from arena.replays.exports import EXPORTS, Occasion
from arena.replays.files import load_replay
from arena.replays.replay import Replay
from arena.rules import publishing
from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.games.models import GameVersion
from hegemon.lib.http import absolute_url, as_download
from hegemon.lib.refusals import Refused
from hegemon.matches import files


def replay_response(visitor: Visitor, game_id: int) -> HttpResponse:
    game = get_object_or_404(access.games(visitor), pk=game_id)
    response = HttpResponse(files.replay_bytes(game), content_type="application/json")
    return as_download(response, f"game-{game.pk}.json")


def export_response(request: HttpRequest, game_id: int, suffix: str = "") -> HttpResponse:
    game = get_object_or_404(access.games(request.user), pk=game_id)
    occasion = Occasion(str(game.ladder), absolute_url(request, game.get_absolute_url()))
    replay = load_replay(files.replay_bytes(game))
    return exported(replay, suffix, occasion._replace(day=game.finished.date()), f"game-{game.pk}")


def exported(replay: Replay, suffix: str, occasion: Occasion, name: str) -> HttpResponse:
    if (export := EXPORTS.get(replay.game)) is None or suffix not in ("", export.suffix):
        raise Refused("Only chess has pgn files, and only Go has sgf files.", HTTPStatus.NOT_FOUND)
    kind = f"{export.content_type}; charset=utf-8"
    return as_download(
        HttpResponse(export.write(replay, occasion), kind), f"{name}.{export.suffix}"
    )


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
