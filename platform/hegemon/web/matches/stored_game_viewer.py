"""A stored game as the viewer's data, with the bots' private data that this visitor may see."""

from dataclasses import replace
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils.text import Truncator

from arena.players.logs import Log, Passage
from arena.replays.files import load_replay
from arena.replays.replay import Replay
from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.lib.storage import UnreadableFile
from hegemon.matches import files
from hegemon.matches.models import Game, Seat
from hegemon.web.viewer.data import Private, Sibling, viewer_data
from hegemon_kit.rules import Json

_MAX_LABEL_LENGTH = 22


class ViewedSeat(NamedTuple):
    seat: Seat
    name: str
    is_inspectable: bool
    forfeit_move: int | None

    @property
    def defaults(self) -> int:
        return sum((self.seat.defaults or {}).values())


class ViewerContent(NamedTuple):
    players: list[ViewedSeat]
    sides: list[str]
    data: Json


def viewer_content(visitor: Visitor, game: Game) -> ViewerContent:
    """The game comes from `game_lists.with_seats`."""
    replay = load_replay(files.replay_bytes(game), game.match.game_version.source)
    replay = _with_namesakes_apart(replay, game)
    forfeit_moves = {forfeit.seat: forfeit.move for forfeit in replay.forfeits}
    players = [
        ViewedSeat(
            seat,
            replay.players[seat.number].name,
            access.may_inspect(visitor, seat.version.bot),
            forfeit_moves.get(seat.number),
        )
        for seat in game.seats.all()
    ]
    data = viewer_data(
        replay,
        private={
            player.seat.number: Private(
                _log_or_excuse(player.seat), player.seat.report if player.seat.forfeit else None
            )
            for player in players
            if player.is_inspectable
        },
        siblings=_siblings(game, players),
        links=[player.seat.version.bot.get_absolute_url() for player in players],
    )
    return ViewerContent(players, replay.names_by_side, data)


def play_on_form(request: HttpRequest, url: str) -> Json | None:
    if not settings.TABLES:
        return None
    return {"url": url, "fields": {"csrfmiddlewaretoken": get_token(request)}}


def _log_or_excuse(seat: Seat) -> Log:
    try:
        return files.log_of(seat)
    except UnreadableFile as error:
        return [Passage("start", f"[{error}]")]


def _with_namesakes_apart(replay: Replay, game: Game) -> Replay:
    """Two owners' bots of one name get their owners' names too."""
    seated = [
        (each, seat.version.bot)
        for each, seat in zip(replay.players, game.seats.all(), strict=True)
    ]
    players = [
        player._replace(name=f"{player.name} ({bot.owner_name})")
        if any(other.name == player.name and rival != bot for other, rival in seated)
        else player
        for player, bot in seated
    ]
    return replace(replay, players=players)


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
