from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from arena.starters import LANGUAGES, starter_files, starter_zip
from hegemon import access
from hegemon.matches.listing import GameFilter, list_games
from hegemon.web import absolute_url, as_download

from .wheel import wheel_bytes, wheel_name


def home(request: HttpRequest) -> HttpResponse:
    ladders = access.ladders(request.user).filter(is_open=True)
    context = {
        "tables": [(ladder, access.standings(request.user, ladder)[:5]) for ladder in ladders],
        "games": list_games(request.user, GameFilter(), None, 8),
    }
    return render(request, "pages/home.html", context)


def first_bot(request: HttpRequest) -> HttpResponse:
    context = {
        "languages": LANGUAGES,
        "starter": starter_files("python")["main.py"].decode(),
        "site_url": absolute_url(request, "/").rstrip("/"),
        "wheel_url": absolute_url(request, reverse("wheel", args=[wheel_name()])),
    }
    return render(request, "pages/first_bot.html", context)


def starter(request: HttpRequest, language: str) -> HttpResponse:
    if language not in LANGUAGES:
        raise Http404
    response = HttpResponse(starter_zip(language), content_type="application/zip")
    return as_download(response, f"{language}-bot.zip")


def wheel(request: HttpRequest, name: str) -> HttpResponse:
    if name != wheel_name():
        raise Http404
    return as_download(HttpResponse(wheel_bytes(), content_type="application/zip"), name)
