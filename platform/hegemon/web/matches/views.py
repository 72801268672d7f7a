from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from arena.replays.exports import EXPORTS
from hegemon import access
from hegemon.ladders.models import Ladder
from hegemon.queries import game_downloads
from hegemon.queries.game_lists import GameFilter, page_of_games, with_seats
from hegemon.web.reviews.views import review_offer

from . import stored_game_viewer


def games(request: HttpRequest) -> HttpResponse:
    ladders, slug = access.ladders(request.user), request.GET.get("ladder")
    tabs = ladders.filter(practice_for=None, retired=False).order_by("-is_open", "players")
    if slug:
        ladder: Ladder | None = get_object_or_404(ladders, slug=slug)
    else:
        ladder = tabs.filter(game=name).first() if (name := request.GET.get("game")) else None
    games, older = page_of_games(request, GameFilter(ladder=ladder))
    context = {
        "ladder": ladder,
        "tabs": tabs.filter(game=ladder.game) if ladder else tabs,
        "is_frozen": ladder is not None and access.is_frozen(request.user, ladder),
        "games": games,
        "older": older,
        "is_newest": not request.GET.get("before"),
    }
    return render(request, "matches/games.html", context)


def game(request: HttpRequest, game_id: int) -> HttpResponse:
    game = get_object_or_404(with_seats(access.games(request.user)), pk=game_id)
    players, sides, data = stored_game_viewer.viewer_content(request.user, game)
    data["review"] = review_offer(request, game)
    if access.may_play_on(game) and game.match.game_version.is_for_people:
        data["playOn"] = stored_game_viewer.play_on_form(
            request, reverse("play-on", args=[game.pk])
        )
    series = game.match.series_id
    context = {
        "game": game,
        "export": EXPORTS.get(game.match.game_version.game_id),
        "players": players,
        "sides": sides,
        "has_points": any(player.seat.points is not None for player in players),
        "data": data,
        "own_seat": next(iter(data["owned"]), 0),
        "tournament": series and access.tournaments(request.user).filter(series=series).first(),
        "challenge": series and access.challenges(request.user).filter(series=series).first(),
    }
    return render(request, "matches/game.html", context)


def frames(request: HttpRequest, game_id: int, track: str, number: int) -> HttpResponse:
    games = access.games(request.user)
    game = get_object_or_404(games if track == "all" else with_seats(games), pk=game_id)
    return stored_game_viewer.game_part(request, game, track, number)


def replay(request: HttpRequest, game_id: int) -> HttpResponse:
    return game_downloads.replay_response(request.user, game_id)


def export(request: HttpRequest, game_id: int, suffix: str) -> HttpResponse:
    return game_downloads.export_response(request, game_id, suffix)


def log(request: HttpRequest, game_id: int, seat: int) -> HttpResponse:
    return game_downloads.log_response(request.user, game_id, seat)
