"""Loading the submissions that a learning platform has collected, and asking when they came."""

import re
from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from arena.text import counted
from hegemon.contests import arrivals, changes, loading, rulings
from hegemon.contests.models import Contest
from hegemon.web.contests.submission_forms import ArrivalsForm, DownloadForm, LoadForm
from hegemon.web.shortcuts import UserRequest, submitted

from .common import consent, for_organisers, page, refusals_into

_MAX_ASKED = 400  # each has two fields, and Django takes 1,000


@for_organisers
def new(request: UserRequest, contest: Contest) -> HttpResponse:
    form = DownloadForm(submitted(request), request.FILES or None)
    if form.is_valid():
        with refusals_into(form):
            download = loading.receive(contest, form.cleaned_data["file"])
            return redirect("contest-download", contest.slug, download.pk)
    return page(request, contest, "download", form=form)


@for_organisers
def preview(request: UserRequest, contest: Contest, download_id: int) -> HttpResponse:
    download = contest.pending_downloads.filter(pk=download_id).first()
    if download is None:
        messages.warning(request, "That download is loaded, or is over a day old.")
        return redirect("contest-new-download", contest.slug)
    choices = {
        int(name.removeprefix("row-")): int(value)
        for name, value in request.GET.dict().items()
        if re.fullmatch(r"row-[0-9]{1,9}=[0-9]{1,18}", f"{name}={value}")
    }
    with loading.planning(download, choices) as (platform, rows):
        load = partial(loading.load, request.user, contest, rows)
        form = LoadForm(submitted(request), rows)
        news = counted(sum(row.is_news for row in rows), "submission")
        if form.is_valid():
            load(form.answers, consent(request))
            loading.discard(download)
            messages.success(request, f"Loaded {news}.")
            is_asked = arrivals.questions(contest)
            return redirect("contest-arrivals" if is_asked else "contest-people", contest.slug)
        members = list(contest.members.select_related("user").order_by("name", "pk"))
        matched = {row.member.registration_id or row.member for row in rows if row.member}
        certain = {row.member for row in rows if not row.is_in_doubt}
        return page(
            request,
            contest,
            "download",
            platform=platform,
            rows=rows,
            load_form=form,
            loaded=sum(row.is_news for row in rows),
            has_local_times=any(row.attempt.time and not row.attempt.time.tzinfo for row in rows),
            unmatched=sum(row.member is None for row in rows),
            candidates=[member for member in members if member not in certain],
            absent=[
                member for member in members if (member.registration_id or member) not in matched
            ],
            preview=changes.dry_run(partial(load, loading.Answers())),
        )


@for_organisers
def ask_arrivals(
    request: UserRequest, contest: Contest, member_id: int | None = None
) -> HttpResponse:
    """The open questions, or all the submissions of one person's team."""
    questions = arrivals.questions(contest)
    asked = [each.pk for question in questions.values() for each in question.submissions]
    member = get_object_or_404(contest.members, pk=member_id) if member_id else None
    stored = contest.submissions.select_related("member__user", "version__bot__owner__registration")
    own = stored.filter(version__bot__owner__registration__members=member)
    shown = own if member else stored.filter(pk__in=asked[:_MAX_ASKED])
    submissions = list(shown.order_by("version__bot__owner", "pk"))
    form = ArrivalsForm(submitted(request), contest, submissions)
    if form.is_valid():
        rulings.answer(request.user, contest, form.answers, consent(request))
        messages.success(request, f"Saved {counted(len(form.answers), 'answer')}.")
        return redirect(member or request.path)
    return page(
        request,
        contest,
        "arrivals",
        form=form,
        submissions=submissions,
        has_rivals=any(question.submissions[1:] for question in questions.values()),
        timings={each.timing for each in submissions},
    )
