"""A stored game for the viewer: its page's data, and the tracks that its script then reads."""

import gzip
from collections.abc import Sequence
from http import HTTPStatus
from typing import NamedTuple

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.utils.text import Truncator

from arena.players.logs import Log, Passage
from arena.replays import tracks
from arena.replays.files import load_replay
from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.drawings import store
from hegemon.lib.http import accepts_gzip
from hegemon.lib.refusals import Refused, game_failed
from hegemon.lib.storage import UnreadableFile
from hegemon.matches import files
from hegemon.matches.models import Game, Seat
from hegemon.tables.models import Table
from hegemon.web.viewer.data import LOGS, Player, Private, Sibling, packed_logs, page_data
from hegemon_kit.rules import GameError, Json

_MAX_LABEL_LENGTH = 22


class ViewedSeat(NamedTuple):
    seat: Seat
    name: str
    is_inspectable: bool

    @property
    def forfeit_move(self) -> int | None:
        try:
            forfeits = load_replay(files.replay_bytes(self.seat.game)).forfeits
        except UnreadableFile:  # the viewer says so
            return None
        return next((out.move for out in forfeits if out.seat == self.seat.number), None)

    @property
    def defaults(self) -> int:
        return sum((self.seat.defaults or {}).values())


class ViewerContent(NamedTuple):
    players: list[ViewedSeat]
    sides: list[str]
    data: Json


def viewer_content(visitor: Visitor, game: Game) -> ViewerContent:
    """The game comes from `game_lists.with_seats`. Its replay is not opened."""
    players, match = _viewed_seats(visitor, game), game.match
    data = page_data(
        match.game_version.game_id,
        [
            Player(
                name, seat.version.bot.get_absolute_url(), seat.rank if match.has_rivals else None
            )
            for seat, name, _ in players
        ],
        [seat.number for seat, _, is_inspectable in players if is_inspectable],
        _siblings(game, players),
    )
    teams = match.layout.teams or [[seat] for seat in range(len(players))]
    sides = [" + ".join({players[seat].name: 0 for seat in seats}) for seats in teams]
    return ViewerContent(players, sides, data | tracks_of(game))


def tracks_of(subject: Game | Table) -> Json:
    return {"tracks": f"{subject.get_absolute_url()}frames/", "edition": store.edition()}


def game_part(request: HttpRequest, game: Game, track: str, number: int) -> HttpResponse:
    if track == "all":  # most requests, and they need no seats
        return part_response(request, game, track, number)
    players = _viewed_seats(request.user, game)
    owned = [player.seat for player in players if player.is_inspectable]
    if track == LOGS and owned:
        private = {
            seat.number: Private(_log_or_excuse(seat), seat.report if seat.forfeit else None)
            for seat in owned
        }
        return _gzipped(request, packed_logs(private), "no-store")
    if track not in {*public_tracks(len(players)), *(tracks.moves_track(s.number) for s in owned)}:
        raise Http404
    names = [player.name for player in players] if track == tracks.STORY else []
    return part_response(request, game, track, number, names)


def public_tracks(players: int) -> list[str]:
    return [tracks.STORY, *tracks.scene_tracks(players)]


def part_response(
    request: HttpRequest, subject: Game | Table, track: str, number: int, names: Sequence[str] = ()
) -> HttpResponse:
    """202 tells the script to ask again."""
    try:
        content = store.part(subject, track, number, names)
    except (Refused, GameError) as error:
        refusal = game_failed(error) if isinstance(error, GameError) else error
        return JsonResponse({"detail": str(refusal)}, status=refusal.status)
    if content is None:
        return HttpResponse(status=HTTPStatus.ACCEPTED, headers={"Cache-Control": "no-store"})
    return _gzipped(request, content, "private, max-age=600")


def _gzipped(request: HttpRequest, content: bytes, caching: str) -> HttpResponse:
    headers = {"Cache-Control": caching, "Vary": "Accept-Encoding"}
    if accepts_gzip(request):
        headers["Content-Encoding"] = "gzip"
    else:
        content = gzip.decompress(content)
    return HttpResponse(content, "application/json", headers=headers)


def play_on_form(request: HttpRequest, url: str) -> Json | None:
    if not settings.TABLES:
        return None
    return {"url": url, "fields": {"csrfmiddlewaretoken": get_token(request)}}


def _log_or_excuse(seat: Seat) -> Log:
    try:
        return files.log_of(seat)
    except UnreadableFile as error:
        return [Passage("start", f"[{error}]")]


def _viewed_seats(visitor: Visitor, game: Game) -> list[ViewedSeat]:
    """Two owners' bots of one name get their owners' names too."""
    seats, match = game.seats.all(), game.match
    names = match.names and match.layout.seated(match.names, game.rotation)
    named = list(zip(names or [str(seat.version) for seat in seats], seats, strict=True))
    return [
        ViewedSeat(
            seat,
            f"{name} ({seat.version.bot.owner_name})"
            if any(other == name and rival.bot_id != seat.bot_id for other, rival in named)
            else name,
            access.may_inspect(visitor, seat.version.bot),
        )
        for name, seat in named
    ]


def _siblings(game: Game, players: list[ViewedSeat]) -> list[Sibling]:
    """Each is named for the bot that moves first in it."""
    if not game.match.has_rivals:
        return []
    layout, siblings = game.match.layout, []
    by_slot = layout.by_slot(players, game.rotation)
    for other in game.match.games.order_by("rotation"):
        first, *_ = layout.seated(by_slot, other.rotation)
        label = f"{Truncator(first.name).chars(_MAX_LABEL_LENGTH)} starts"
        siblings.append(Sibling(label, other.get_absolute_url(), other == game))
    return siblings
