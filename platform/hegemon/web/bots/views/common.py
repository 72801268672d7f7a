from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from hegemon import access, submissions
from hegemon.bots.models import Bot, Version
from hegemon.queries.bot_activity import activity_of
from hegemon.queries.bot_summaries import resting_entries


def visible_bot(request: HttpRequest, bot_id: int) -> Bot:
    return get_object_or_404(access.bots(request.user), pk=bot_id)


def own_bot(request: HttpRequest, bot_id: int) -> Bot:
    return get_object_or_404(access.own_bots(request.user), pk=bot_id)


def visible_version(request: HttpRequest, bot_id: int, number: int) -> Version:
    return get_object_or_404(visible_bot(request, bot_id).versions, number=number)


def render_for(request: HttpRequest, bot: Bot, template: str, **context: Any) -> HttpResponse:
    """For templates that extend bots/frame.html."""
    frame = {
        "bot": bot,
        "activity": activity_of(request.user, bot),
        "entry": submissions.team_entry(request.user, bot),
        "offered": submissions.versions_to_offer(request.user, bot),
        "is_owner": access.owns(request.user, bot),
        "may_inspect": access.may_inspect(request.user, bot),
        "may_read_source": access.may_read_source(request.user, bot),
        "has_ladders": access.ladders_to_play(request.user, bot).exists,
        "resting": resting_entries(request.user, bot),
    }
    return render(request, template, frame | context)
