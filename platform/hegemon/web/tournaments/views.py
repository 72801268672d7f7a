"""The pages of those who watch a tournament."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from arena.tournaments.state import tie_breaks
from hegemon import access
from hegemon.lib.http import as_download
from hegemon.lib.storage import open_zip
from hegemon.queries import tournament_games
from hegemon.queries.game_lists import before_of
from hegemon.tournaments import brackets, places
from hegemon.tournaments.models import ROW_FIELDS, Archive, Tournament
from hegemon.tournaments.progress import TournamentProgress
from hegemon.web.templatetags.parts import roster_names

from . import cross_tables
from .forms import RulingForm

_TOURNAMENTS_A_PAGE = 30
_PLACES_A_PAGE = 100


def tournaments(request: HttpRequest) -> HttpResponse:
    pages = Paginator(access.tournaments(request.user), _TOURNAMENTS_A_PAGE)
    context = {"page": pages.get_page(request.GET.get("page"))}
    return render(request, "tournaments/tournaments.html", context)


def tournament(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament = _visible(request, tournament_id)
    context: dict[str, Any] = {"progress": TournamentProgress(tournament)}
    if _shows_results(request, tournament):
        table = places.table(tournament).defer(*ROW_FIELDS)
        context["page"] = Paginator(table, _PLACES_A_PAGE).get_page(request.GET.get("page"))
        ends = (end for row in context["page"] for end in (row.low, row.score, row.high))
        in_units = tournament.plan.ranked_by == "score"
        context["scale"] = cross_tables.Span.over(ends) if in_units else cross_tables.Span()
        context["shows_means"] = not in_units and any(
            row.mean is not None for row in context["page"]
        )
        context["own_bots"] = set(access.own_bots(request.user).values_list("pk", flat=True))
        if tournament.bracket:
            context["bracket"] = brackets.drawn(tournament, {row.version_id: row for row in table})
    return _render(request, tournament, "tournament", context)


def plan(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament = _visible(request, tournament_id)
    is_frozen = access.is_frozen(request.user, tournament.ladder)
    # The seeds would give away the order of a frozen ladder.
    seeding = () if is_frozen else tournament.plan.seeding
    context = {
        "game_version": tournament.game_version,
        "tie_breaks": tie_breaks(tournament.plan),
        "entrants": places.entrants(tournament, seeding),
        "has_seeds": bool(seeding),
        "secret": tournament.secret_hex if tournament.is_over and not is_frozen else None,
    }
    return _render(request, tournament, "plan", context)


def cross_table(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament = _with_results(request, tournament_id)
    return _render(request, tournament, "cross_table", {"rows": cross_tables.rows(tournament)})


def games(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament = _with_results(request, tournament_id)
    games, older = tournament_games.page_of_games(request.user, tournament, before_of(request))
    return _render(request, tournament, "games", {"games": games, "older": older})


def entry(
    request: HttpRequest, tournament_id: int, version_id: int, form: RulingForm | None = None
) -> HttpResponse:
    tournament = _visible(request, tournament_id)
    place = get_object_or_404(places.table(tournament), version=version_id)
    context: dict[str, Any] = {"place": place, "form": form or RulingForm()}
    if _shows_results(request, tournament):
        opponents = cross_tables.others(tournament, place)
        wanted = request.GET.get("against")
        against = [each for each in opponents if str(each.place.version_id) == wanted]
        numbers = {number for each in against or opponents for number in each.meeting.numbers}
        if not tournament.series.has_rivals:
            numbers = tournament_games.played_by(
                tournament, place, *(each.place for each in against)
            )
        games, older = tournament_games.page_of_games(
            request.user, tournament, before_of(request), numbers
        )
        context |= {"opponents": opponents, "against": against, "games": games, "older": older}
    return _render(request, tournament, "entry", context)


def standings_csv(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament = _with_results(request, tournament_id)
    lines = places.csv_lines(tournament, lambda owner: roster_names(owner, request))
    response = HttpResponse(lines, content_type="text/csv; charset=utf-8")
    return as_download(response, f"tournament-{tournament.pk}-standings.csv")


def archive(request: HttpRequest, tournament_id: int) -> FileResponse:
    tournament = _with_results(request, tournament_id)
    packed = Archive.objects.filter(tournament=tournament).exclude(file="").first()
    if packed is None:
        raise Http404
    file = open_zip(packed.file.name, "This tournament's archive", test_members=False)
    return FileResponse(file, as_attachment=True, filename=tournament.archive_name)


def _visible(request: HttpRequest, tournament_id: int) -> Tournament:
    return get_object_or_404(access.tournaments(request.user), pk=tournament_id)


def _shows_results(request: HttpRequest, tournament: Tournament) -> bool:
    return tournament.round > 0 and not access.is_frozen(request.user, tournament.ladder)


def _with_results(request: HttpRequest, tournament_id: int) -> Tournament:
    tournament = _visible(request, tournament_id)
    if access.is_frozen(request.user, tournament.ladder):
        raise PermissionDenied("The results are hidden until the organisers lift the freeze.")
    if not tournament.round:
        raise Http404
    return tournament


def _render(
    request: HttpRequest, tournament: Tournament, page: str, context: dict[str, Any]
) -> HttpResponse:
    shared = {
        "tournament": tournament,
        "plan": tournament.plan,
        "series": tournament.series,
        "contest": tournament.ladder.contest,
        "tab": page,
        "organises": access.organises(request.user, tournament.ladder.contest),
        "shows_results": _shows_results(request, tournament),
    }
    return render(request, f"tournaments/{page}.html", shared | context)
