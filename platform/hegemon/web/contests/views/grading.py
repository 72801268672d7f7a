"""Milestones, grades and their downloads."""

from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from hegemon.contests import exports, finals, grades, milestones, rulings
from hegemon.contests.final_results import latest_final
from hegemon.contests.models import Contest
from hegemon.lib import spreadsheets
from hegemon.lib.http import as_download
from hegemon.lib.zips import zip_response
from hegemon.web.contests.forms import MilestoneForm
from hegemon.web.shortcuts import UserRequest, submitted

from .common import for_organisers, page, refusals_into


@for_organisers
def grading(request: UserRequest, contest: Contest) -> HttpResponse:
    form = MilestoneForm(submitted(request), contest.ladder.game_version)
    if form.is_valid():
        with refusals_into(form):
            opponent, percent, deals = (
                form.cleaned_data[name] for name in ("opponent", "percent", "deals")
            )
            mean_score = form.cleaned_data.get("mean_score")
            milestones.add(request.user, contest, opponent.current, percent, deals, mean_score)
            return redirect("contest-grades", contest.slug)
    lines, obstacles = grades.lines(contest), rulings.obstacles_to_conclusion(contest)
    is_measuring = any(trial.is_pending for line in lines for trial in line.trials)
    return page(
        request,
        contest,
        "grades",
        form=form,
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
    milestones.remove(request.user, get_object_or_404(contest.milestones, pk=milestone_id))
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
