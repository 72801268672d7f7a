from django.db.models import Q
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from arena.house import house_bots
from hegemon import access
from hegemon.queries import game_downloads
from hegemon.queries.standings_search import strongest
from hegemon.web.pages.examples import examples_for
from hegemon.web.shortcuts import chosen_version
from hegemon_kit.sides import shape_of


def hosted_game(request: HttpRequest, name: str) -> HttpResponse:
    visitor, version = request.user, chosen_version(request, name)
    ladders = access.ladders(visitor).filter(game=name)
    opponent = "house:random" if version.rules.has_random_bot else examples_for(version).weaker
    first = "human" if version.is_for_people else "my_bot"
    smallest = shape_of(version.rules, version.rules.table_sizes[0], version.options)
    context = {
        "game_version": version,
        "tables": [
            (each, strongest(each, access.standings(visitor, each), 5))
            for each in ladders.filter(Q(is_open=True) | Q(is_remote=True, retired=False))
        ],
        "players": " ".join([first] + [opponent] * (len(smallest.sides) - 1)),
        "is_solo": version.rules.table_sizes[-1] == 1,
        "house_bots": house_bots(version.source),
        "retired": ladders.filter(retired=True),
        "versions": version.game.versions.order_by("-number"),
        "contests": access.contests(visitor).filter(ladder__game=name, concluded=False),
    }
    return render(request, "games/game.html", context)


def folder(request: HttpRequest, name: str) -> FileResponse:
    return game_downloads.folder_response(chosen_version(request, name))
