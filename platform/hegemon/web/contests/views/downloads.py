"""Loading the submissions that a learning platform has collected."""

import re
from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from arena.text import counted
from hegemon.contests import changes, loading
from hegemon.contests.models import Contest
from hegemon.web.contests.forms import DownloadForm
from hegemon.web.shortcuts import UserRequest, submitted

from .common import consent, for_organisers, page, refusals_into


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
        if request.method == "POST":
            count = load(consent(request))
            loading.discard(download)
            messages.success(request, f"Loaded {counted(count, 'submission')} to be checked.")
            return redirect("contest-people", contest.slug)
        members = list(contest.members.select_related("user").order_by("name", "pk"))
        matched = {row.member for row in rows}
        certain = {row.member for row in rows if not row.is_in_doubt}
        return page(
            request,
            contest,
            "download",
            platform=platform,
            rows=rows,
            loaded=sum(bool(row.bundle) for row in rows),
            unmatched=sum(row.member is None for row in rows),
            candidates=[member for member in members if member not in certain],
            absent=[member for member in members if member not in matched],
            preview=changes.dry_run(load),
        )
