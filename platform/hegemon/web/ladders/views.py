from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from arena.ratings.records import PROVISIONAL_GAMES
from hegemon import access
from hegemon.ladders.models import Ladder
from hegemon.lib.http import as_download
from hegemon.queries import head_to_head, standings_search
from hegemon.queries.game_lists import GameFilter, list_games
from hegemon.rankings import exports
from hegemon.web.shortcuts import chosen_version

LINES_A_PAGE = 50


def ladders(request: HttpRequest) -> HttpResponse:
    game = chosen_version(request).game_id
    first = _outside_contests(request, game).order_by("-is_open", "players")
    return redirect(first.first() or "contests")


def ladder(request: HttpRequest, slug: str) -> HttpResponse:
    visitor = request.user
    ladder = get_object_or_404(access.ladders(visitor), slug=slug)
    query, only_mine = request.GET.get("q", "").strip(), "mine" in request.GET
    lines = standings_search.matching(access.standings(visitor, ladder), query)
    if only_mine:
        lines = standings_search.owned_by(lines, visitor)
    page = Paginator(lines, LINES_A_PAGE).get_page(request.GET.get("page"))
    is_frozen = access.is_frozen(visitor, ladder)
    context = {
        "ladder": ladder,
        "tabs": _outside_contests(request, ladder.game),
        "is_frozen": is_frozen,
        "may_export": access.may_export(visitor, ladder),
        "query": query,
        "only_mine": only_mine,
        "page": page,
        "grid": head_to_head.grid(visitor, ladder, page) if page else [],
        # The page refreshes itself, and would each time read past all that a freeze hides.
        "games": [] if is_frozen else list_games(visitor, GameFilter(ladder=ladder), None, 8),
        "provisional_games": PROVISIONAL_GAMES,
    }
    return render(request, "ladders/ladder.html", context)


def results(request: HttpRequest, slug: str, form: str) -> StreamingHttpResponse:
    ladder = get_object_or_404(access.ladders(request.user), slug=slug)
    if form not in exports.FORMATS:
        raise Http404
    if not access.may_export(request.user, ladder):
        raise PermissionDenied("This table is frozen. Its results open when the freeze is lifted.")
    _, content_type = exports.FORMATS[form]
    response = StreamingHttpResponse(exports.file_chunks(ladder, form), content_type=content_type)
    return as_download(response, f"{ladder.slug}-results.{form}")


def _outside_contests(request: HttpRequest, game: str) -> QuerySet[Ladder]:
    return access.ladders(request.user).filter(practice_for=None, game=game, retired=False)
