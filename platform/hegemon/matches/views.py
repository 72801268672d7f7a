from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from arena.replay_files import load_replay
from hegemon import access
from hegemon.viewer import viewer_data, viewer_scripts

from . import downloads, files
from .listing import with_seats


def game(request: HttpRequest, game_id: int) -> HttpResponse:
    game = get_object_or_404(with_seats(access.games(request.user)), pk=game_id)
    seats = list(game.seats.all())
    own = [seat for seat in seats if access.may_inspect(request.user, seat.version.bot)]
    data = viewer_data(
        load_replay(files.replay_bytes(game)),
        private={seat.number: (files.log_of(seat), seat.report) for seat in own},
        siblings=[
            (f"Game {other.rotation + 1}", other.get_absolute_url(), other == game)
            for other in game.match.games.order_by("rotation")
        ],
        links=[seat.version.bot.get_absolute_url() for seat in seats],
    )
    context = {"game": game, "seats": seats, "own_seats": own, "data": data}
    return render(request, "matches/game.html", context | {"scripts": viewer_scripts(data["game"])})


def replay(request: HttpRequest, game_id: int) -> HttpResponse:
    return downloads.replay_response(request.user, game_id)


def log(request: HttpRequest, game_id: int, seat: int) -> HttpResponse:
    return downloads.log_response(request.user, game_id, seat)
