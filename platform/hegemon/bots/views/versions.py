from django.http import FileResponse, Http404, HttpRequest, HttpResponse

from hegemon import access

from .. import browsing
from ..activity import activity_of
from ..progress import progress_of
from ..summaries import ratings_of
from .common import render_for, visible_version


def version(request: HttpRequest, bot_id: int, number: int) -> HttpResponse:
    version = visible_version(request, bot_id, number)
    bot, progress = version.bot, progress_of(request.user, version)
    ratings = [
        rating
        for rating in ratings_of(request.user, [bot])
        if rating.entry.version_id == version.pk and rating.games
    ]
    activity = activity_of(request.user, bot)
    playing = activity.entries if activity.plays(version) else []
    awaits_rating = not ratings and any(
        not access.is_frozen(request.user, entry.ladder) for entry in playing
    )
    return render_for(
        request,
        bot,
        "bots/version.html",
        version=version,
        previous=version.previous(),
        progress=progress,
        ratings=ratings,
        is_live=progress.is_live or awaits_rating,
    )


def source(request: HttpRequest, bot_id: int, number: int) -> HttpResponse:
    version = visible_version(request, bot_id, number)
    browsing.require_readable(request.user, version)
    try:
        file = browsing.open_file(version, request.GET.get("file"))
    except KeyError:
        raise Http404 from None
    return render_for(request, version.bot, "bots/source.html", version=version, file=file)


def source_zip(request: HttpRequest, bot_id: int, number: int) -> FileResponse:
    return browsing.download(request.user, visible_version(request, bot_id, number))
