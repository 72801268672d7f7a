"""A bot's replays as one zip, the same from its page and from the API."""

from collections.abc import Iterable, Iterator

from django.http import HttpRequest, StreamingHttpResponse

from arena.players.logs import as_text
from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.bots.models import Bot
from hegemon.lib.refusals import client_identity, limit_rate
from hegemon.lib.zips import Member, skipping_damaged, zip_response
from hegemon.matches import files
from hegemon.matches.models import Game, Seat
from hegemon.queries.game_lists import GameFilter, list_games

# A zip ends with a list of all its files, which has to be remembered until then.
MAX_GAMES = 10_000
_GAMES_AT_ONCE = 200
_ARCHIVES_A_MINUTE = 20


def replays_response(
    request: HttpRequest, bot: Bot, wanted: GameFilter, before: int | None
) -> StreamingHttpResponse:
    limit_rate("zip download", client_identity(request), _ARCHIVES_A_MINUTE, 60)
    members = skipping_damaged(_stored_files(request.user, bot, wanted, before))
    return zip_response(f"bot-{bot.pk}-replays.zip", members)


def _stored_files(
    visitor: Visitor, bot: Bot, wanted: GameFilter, before: int | None
) -> Iterator[Iterable[Member]]:
    """Newest first, and named as `hegemon fetch` names them."""
    with_logs, room = access.may_inspect(visitor, bot), MAX_GAMES
    while games := list_games(visitor, wanted, before, min(_GAMES_AT_ONCE, room) or 1):
        if not room:
            note = f"There are older games. For those, add before={before} to the address.\n"
            yield [("OLDER.txt", note.encode())]
            return
        for game in games:
            yield _replay(game)
            for seat in game.seats.all():
                if with_logs and seat.bot_id == bot.pk:
                    yield _log(seat)
        before, room = games[-1].pk, room - len(games)


def _replay(game: Game) -> Iterator[Member]:
    yield f"game-{game.pk}.json", files.replay_bytes(game)


def _log(seat: Seat) -> Iterator[Member]:
    if log := files.log_of(seat):
        yield f"game-{seat.game_id}.seat{seat.number}.log", as_text(log).encode()
