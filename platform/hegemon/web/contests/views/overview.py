from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from hegemon import access
from hegemon.contests.models import Contest, FinalRequest
from hegemon.queries.standings_search import strongest

from .common import for_readers, page

_TOP = 10


def contests(request: HttpRequest) -> HttpResponse:
    visible = list(
        access.contests(request.user)
        .annotate(people=Count("members"))
        .defer("page")
        .order_by("-deadline", "-id")
    )
    live = [each for each in visible if each.phase in ("coming", "open")]
    groups = {"Open and coming": live[::-1], "Past": [each for each in visible if each not in live]}
    return render(request, "contests/contests.html", {"groups": groups, "has_any": bool(visible)})


@for_readers
def contest(request: HttpRequest, contest: Contest) -> HttpResponse:
    final_request = FinalRequest.objects.filter(contest=contest).first()
    return page(
        request,
        contest,
        "contest",
        standings=strongest(contest.ladder, access.standings(request.user, contest.ladder), _TOP),
        tournaments=access.tournaments(request.user).filter(ladder=contest.ladder),
        final_request=final_request,
        is_final_waiting=final_request is not None and not final_request.problem,
        milestones=contest.milestones.select_related("opponent__bot"),
        organisers=contest.organisers.order_by("username"),
    )
