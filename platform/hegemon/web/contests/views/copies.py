"""The organisers' pages of entries that may be copies of each other."""

from collections import defaultdict
from math import comb

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from arena.similarity.pairs import CAUTION, worth_showing
from hegemon.bots.models import Version
from hegemon.contests import copy_search
from hegemon.contests.models import Comparison, Contest, Member
from hegemon.jobs.models import Status
from hegemon.web.contests.forms import ComparisonForm
from hegemon.web.shortcuts import UserRequest, submitted

from .common import for_organisers, page, refusals_into

_MAX_PAIRS = 200
_UNFLAGGED_SHOWN = 10
_MAX_PASSAGES = 50


@for_organisers
def copies(request: UserRequest, contest: Contest) -> HttpResponse:
    form = ComparisonForm(submitted(request), request.FILES or None)
    if form.is_valid():
        with refusals_into(form):
            copy_search.ask(request.user, contest, form.cleaned_data["starter"])
            return redirect("contest-copies", contest.slug)
    job = Comparison.objects.filter(contest=contest).first()
    pairs, sides = (copy_search.pairs(job), _sides(job)) if job else (iter(()), [])
    shown, flagged = worth_showing(pairs, _UNFLAGGED_SHOWN)
    return page(
        request,
        contest,
        "copies",
        form=form,
        job=job,
        is_running=job and job.status in (Status.WAITING, Status.RUNNING),
        pairs=[(pair, sides[pair.a], sides[pair.b]) for pair in shown[:_MAX_PAIRS]],
        compared=comb(len(job.code), 2) if job else 0,
        flagged=flagged,
        caution=CAUTION,
    )


@for_organisers
def pair(request: UserRequest, contest: Contest, first: int, second: int) -> HttpResponse:
    job = get_object_or_404(Comparison, contest=contest)
    for found in copy_search.pairs(job):
        if (job.versions[found.a], job.versions[found.b]) == (first, second):
            sides = _sides(job)
            a, b = sides[found.a], sides[found.b]
            passages = copy_search.passages(job, a[0], b[0])
            return page(
                request,
                contest,
                "copy_pair",
                pair=found,
                sides=[a, b],
                passages=passages[:_MAX_PASSAGES],
                more=len(passages[_MAX_PASSAGES:]),
                caution=CAUTION,
            )
    raise Http404


def _sides(job: Comparison) -> list[tuple[Version, list[Member]]]:
    """Each entry with its team's members."""
    members = defaultdict(list)
    for member in job.contest.members.select_related("user", "registration", "contest"):
        if member.registration:
            members[member.registration.team_id].append(member)
    return [(each, members[each.bot.owner_id or 0]) for each in copy_search.entries(job)]
