"""Milestones, grades and their downloads."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from hegemon.contests import exports, finals, grades, milestones, rulings, weighting
from hegemon.contests.grades import latest_final
from hegemon.contests.models import Contest
from hegemon.lib import spreadsheets
from hegemon.lib.http import as_download
from hegemon.lib.zips import zip_response
from hegemon.web.contests.forms import MilestoneForm, TotalForm
from hegemon.web.shortcuts import UserRequest, submitted

from .common import consent, for_organisers, page, posted, refusals_into


@for_organisers
def grading(request: UserRequest, contest: Contest) -> HttpResponse:
    total_form = TotalForm(posted(request, "total"), contest)
    if total_form.is_valid():
        with refusals_into(total_form):
            terms, points = total_form.terms, total_form.points
            weighting.change(request.user, contest, terms, points, consent(request))
            messages.success(request, "The points and the penalty are saved.")
            return redirect("contest-grades", contest.slug)
    sent = None if total_form.is_bound else submitted(request)
    form = MilestoneForm(sent, contest.ladder)
    if form.is_valid():
        with refusals_into(form):
            asked: dict[str, Any] = {"percent": 0} | form.cleaned_data
            house_bot = asked.pop("opponent")
            milestones.add(request.user, contest, house_bot and house_bot.current, **asked)
            return redirect("contest-grades", contest.slug)
    lines, obstacles = grades.lines(contest), rulings.obstacles_to_conclusion(contest)
    is_measuring = any(trial.is_pending for line in lines for trial in line.trials)
    return page(
        request,
        contest,
        "grades",
        form=form,
        total_form=total_form,
        full_points=contest.full_points(),
        lines=lines,
        milestones=contest.milestones.select_related("opponent__bot"),
        final=latest_final(contest),
        later_final=finals.adoptable(contest),
        warnings=rulings.warnings_before_conclusion(contest) if contest.phase == "closed" else [],
        obstacles=obstacles,
        is_changing=is_measuring or (contest.phase == "closed" and obstacles),
    )


@require_POST
@for_organisers
def remove_milestone(request: UserRequest, contest: Contest, milestone_id: int) -> HttpResponse:
    milestone = get_object_or_404(contest.milestones, pk=milestone_id)
    rulings.remove_milestone(request.user, milestone, consent(request))
    messages.success(request, "The milestone is removed.")
    return redirect("contest-grades", contest.slug)


@for_organisers
def workbook(request: UserRequest, contest: Contest) -> HttpResponse:
    response = HttpResponse(exports.workbook(contest), spreadsheets.WORKBOOK_TYPE)
    return as_download(response, f"{contest.slug}-grades.xlsx")


@for_organisers
def grade_sheet(request: UserRequest, contest: Contest) -> HttpResponse:
    content = spreadsheets.as_csv(exports.grade_sheet(contest), contest.time_zone)
    return as_download(HttpResponse(content, spreadsheets.CSV_TYPE), f"{contest.slug}-grades.csv")


@for_organisers
def sources(request: UserRequest, contest: Contest) -> StreamingHttpResponse:
    return zip_response(f"{contest.slug}-sources.zip", exports.sources(contest))
