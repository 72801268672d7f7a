from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render

from hegemon import access
from hegemon.matches.listing import GameFilter, list_games
from hegemon.web import as_download

from . import exports


def ladder(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = get_object_or_404(access.ladders(request.user), slug=slug)
    context = {
        "ladder": ladder,
        "standings": access.standings(request.user, ladder),
        "games": list_games(request.user, GameFilter(ladder=ladder), None, 10),
    }
    return render(request, "ladders/ladder.html", context)


def results(request: HttpRequest, slug: str, form: str) -> StreamingHttpResponse:
    ladder = get_object_or_404(access.ladders(request.user), slug=slug)
    if form not in exports.FORMATS:
        raise Http404
    write, content_type = exports.FORMATS[form]
    lines = write(exports.entrants(ladder), exports.rated_matches(ladder))
    response = StreamingHttpResponse(lines, content_type=content_type)
    return as_download(response, f"{ladder.slug}-results.{form}")
