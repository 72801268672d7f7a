from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from arena.starters import LANGUAGES, starter_files, starter_zip
from engine.games import DEFAULT_GAME, find_game
from hegemon import access
from hegemon.lib.http import absolute_url, as_download
from hegemon.queries.game_lists import GameFilter, list_games
from hegemon.queries.standings_search import strongest

from . import manual
from .game_content import rules_page
from .wheel import wheel_bytes, wheel_name


def home(request: HttpRequest) -> HttpResponse:
    visitor = request.user
    ladders = access.ladders(visitor).filter(is_open=True)
    context = {
        "game_source": DEFAULT_GAME,
        "title": find_game(DEFAULT_GAME).title,
        "tagline": find_game(DEFAULT_GAME).tagline,
        "languages": LANGUAGES,
        "tables": [(ladder, strongest(access.standings(visitor, ladder), 5)) for ladder in ladders],
        "games": list_games(visitor, GameFilter(), None, 6),
        "contests": access.contests(visitor).filter(concluded=False)[:3],
    }
    return render(request, "pages/home.html", context)


def first_bot(request: HttpRequest) -> HttpResponse:
    language = request.GET.get("language", "python")
    if language not in LANGUAGES:
        return redirect("first-bot")
    starter = LANGUAGES[language]
    context = {
        "languages": LANGUAGES,
        "language": language,
        "starter": starter,
        "source": starter_files(language)[starter.source].decode(),
        "site_url": _site_url(request),
        "wheel_url": absolute_url(request, reverse("wheel", args=[wheel_name()])),
    }
    return render(request, "pages/first_bot.html", context)


def rules(request: HttpRequest) -> HttpResponse:
    html, headings = rules_page(DEFAULT_GAME)
    context = {"game_source": DEFAULT_GAME, "html": html, "headings": headings}
    return render(request, "pages/rules.html", context)


def manual_index(request: HttpRequest) -> HttpResponse:
    return render(request, "pages/manual.html", {"shelves": manual.shelves()})


def manual_page(request: HttpRequest, name: str) -> HttpResponse:
    page = manual.pages().get(name)
    if name == "rules":
        return redirect("rules")
    if page is None:
        raise Http404
    html, headings = page.document(_site_url(request))
    context = {"page": page, "html": html, "headings": headings, "shelves": manual.shelves()}
    return render(request, "pages/manual_page.html", context)


def starter(request: HttpRequest, language: str) -> HttpResponse:
    if language not in LANGUAGES:
        raise Http404
    response = HttpResponse(starter_zip(language), content_type="application/zip")
    return as_download(response, f"{language}-bot.zip")


def wheel(request: HttpRequest, name: str) -> HttpResponse:
    if name != wheel_name():
        raise Http404
    return as_download(HttpResponse(wheel_bytes(), content_type="application/zip"), name)


def _site_url(request: HttpRequest) -> str:
    return absolute_url(request, "/").rstrip("/")
