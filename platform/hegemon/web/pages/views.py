from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from arena.starters import LANGUAGES, offered, starter_files, starter_zip
from hegemon import access
from hegemon.games.models import HostedGame
from hegemon.lib.http import absolute_url, as_download
from hegemon.queries.game_lists import GameFilter, list_games
from hegemon.queries.standings_search import strongest
from hegemon.web.shortcuts import chosen_version
from hegemon.web.templatetags.hosted_games import option_flags, query, terms_flags
from hegemon_kit.narration import listed
from hegemon_kit.sides import shape_of

from . import manual
from .examples import examples_for
from .game_content import banner, banner_from_play, rules_page
from .wheel import wheel_bytes, wheel_name


def home(request: HttpRequest) -> HttpResponse:
    visitor = request.user
    ladders = list(
        access.ladders(visitor).filter(is_open=True).select_related("game_version__game")
    )
    version = chosen_version(request)
    if len(smallest := {ladder.game: ladder for ladder in reversed(ladders)}) > 1:
        ladders = sorted(smallest.values(), key=lambda ladder: ladder.game_version.game.added)
    context = {
        "game_version": version,
        "titles": listed([game.title for game in HostedGame.objects.all()]),
        "languages": LANGUAGES,
        "tables": [
            (ladder, strongest(ladder, access.standings(visitor, ladder), 5)) for ladder in ladders
        ],
        "games": (games := list_games(visitor, GameFilter(), None, 6)),
        "banner": banner_from_play(version, games)
        if version.is_refereed
        else banner(version.source),
        "has_starter": bool(offered(version.source)),
        "contests": access.contests(visitor).filter(concluded=False)[:3],
    }
    return render(request, "pages/home.html", context)


def first_bot(request: HttpRequest) -> HttpResponse:
    language = request.GET.get("language", "python")
    if language not in LANGUAGES:
        return redirect("first-bot")
    slug = request.GET.get("contest")
    contest = get_object_or_404(access.contests(request.user), slug=slug) if slug else None
    version = contest.ladder.game_version if contest else chosen_version(request)
    game_query = f"?{query(version)}" if request.GET.keys() & {"game", "rules", "contest"} else ""
    players = contest.ladder.players if contest else version.rules.table_sizes[0]
    options = contest.ladder.options if contest else version.options
    sides = shape_of(version.rules, players, options).sides
    starter = offered(version.source).get(language)
    context = {
        "contest": contest,
        "game_version": version,
        "game_query": game_query,
        "upload_query": f"?contest={contest.slug}" if contest else game_query,
        "flags": terms_flags(contest.ladder) if contest else option_flags(version.options),
        "players": players,
        "opponents": f" {examples_for(version).weaker}" * (len(sides) - 1),
        "sides_leave_size_open": len(sides) < players and len(version.rules.table_sizes) > 1,
        "languages": LANGUAGES,
        "language": language,
        "starter": starter,
        "speaks_text": version.rules.speaks_text,
        "source": starter and starter_files(language, version.source)[starter.source].decode(),
        "wheel_url": absolute_url(request, reverse("wheel", args=[wheel_name()])),
    }
    return render(request, "pages/first_bot.html", context)


def rules(request: HttpRequest) -> HttpResponse:
    version = chosen_version(request)
    html, headings = rules_page(version.source)
    context = {"game_version": version, "html": html, "headings": headings}
    return render(request, "pages/rules.html", context)


def manual_index(request: HttpRequest) -> HttpResponse:
    return render(request, "pages/manual.html", {"shelves": _shelves()})


def manual_page(request: HttpRequest, name: str) -> HttpResponse:
    page = manual.pages().get(name)
    if name == "rules":
        return redirect("rules")
    if page is None:
        raise Http404
    text = page.text(_site_url(request), examples_for(chosen_version(request)))
    html, headings = manual.document(text)
    context = {"page": page, "html": html, "headings": headings, "shelves": _shelves()}
    return render(request, "pages/manual_page.html", context)


def starter(request: HttpRequest, language: str) -> HttpResponse:
    if language not in offered(game := chosen_version(request).source):
        raise Http404
    content = starter_zip(language, game)
    response = HttpResponse(content, content_type="application/zip")
    return as_download(response, f"{language}-bot.zip")


def wheel(request: HttpRequest, name: str) -> HttpResponse:
    if name != wheel_name():
        raise Http404
    return as_download(HttpResponse(wheel_bytes(), content_type="application/zip"), name)


def _shelves() -> dict[str, list[manual.ManualPage]]:
    return manual.shelves(dict(HostedGame.objects.values_list("name", "title")))


def _site_url(request: HttpRequest) -> str:
    return absolute_url(request, "/").rstrip("/")
