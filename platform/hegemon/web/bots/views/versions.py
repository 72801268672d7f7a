from django.http import FileResponse, Http404, HttpRequest, HttpResponse

from hegemon import access
from hegemon.queries import source_files
from hegemon.queries.bot_activity import activity_of
from hegemon.queries.bot_summaries import ratings_of
from hegemon.queries.upload_progress import progress_of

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
    source_files.require_readable(request.user, version)
    try:
        file = source_files.open_file(version, request.GET.get("file"))
    except KeyError:
        raise Http404 from None
    return render_for(request, version.bot, "bots/source.html", version=version, file=file)


def source_zip(request: HttpRequest, bot_id: int, number: int) -> FileResponse:
    return source_files.download(request.user, visible_version(request, bot_id, number))
