from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache

from hegemon import access
from hegemon.lib.refusals import Refused, client_identity
from hegemon.matches.models import Game
from hegemon.queries.bot_habits import habits_of
from hegemon.reviews import requesting
from hegemon.tables.models import Table
from hegemon.web.bots.views.common import render_for, visible_bot

from .offers import SWITCHED_OFF, review_offer


def of_game(request: HttpRequest, game_id: int) -> HttpResponse:
    return _review(request, get_object_or_404(access.games(request.user), pk=game_id))


def of_table(request: HttpRequest, key: str) -> HttpResponse:
    return _review(request, get_object_or_404(access.tables(request.user).finished(), key=key))


@never_cache
def _review(request: HttpRequest, subject: Game | Table) -> HttpResponse:
    """The viewer's script asks for it with POST, and then waits for it with GET."""
    if request.method == "POST" and "url" in (offer := review_offer(request, subject)):
        try:
            requesting.request(client_identity(request), [subject])
        except Refused as refusal:
            return JsonResponse(offer | {"note": str(refusal)})
    return JsonResponse(review_offer(request, subject))


def habits(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = visible_bot(request, bot_id)
    rules = bot.contest.ladder.game_version if bot.contest else bot.game.current
    obstacle = requesting.obstacle(rules)
    if not access.may_review(request.user, bot.contest):
        obstacle = SWITCHED_OFF
    summary = None if obstacle else habits_of(request.user, bot)
    if request.method != "POST":
        context = {"summary": summary, "obstacle": obstacle}
        return render_for(request, bot, "reviews/habits.html", **context)
    if summary is None:
        raise Refused(obstacle, HTTPStatus.FORBIDDEN)
    requesting.request(client_identity(request), summary.unreviewed)
    return redirect("bot-habits", bot.pk)
