import re

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from hegemon import access
from hegemon.bots.models import Bot
from hegemon.lib.refusals import Refused
from hegemon.queries.analysis.findings import MIN_GAMES
from hegemon.queries.analysis.version_analysis import analyse, ladders_of
from hegemon.queries.bot_summaries import ratings_of, summaries
from hegemon.queries.game_lists import GameFilter, before_of, list_games, page_of_games
from hegemon.queries.replay_zips import MAX_GAMES, replays_response
from hegemon.web.bots.forms import GamesForm
from hegemon.web.shortcuts import UserRequest, login_required

from .common import render_for, visible_bot

_VERSIONS_A_PAGE = 30


@login_required
def mine(request: UserRequest) -> HttpResponse:
    bots = summaries(request.user, access.own_bots(request.user))
    return render(request, "bots/mine.html", {"summaries": bots})


def overview(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = visible_bot(request, bot_id)
    latest, ladders = bot.versions.latest("number"), ladders_of(request.user, bot)
    if not ladders:
        return render_for(request, bot, "bots/bot.html", latest=latest)

    ladder = {each.slug: each for each in ladders}.get(request.GET.get("ladder", ""), ladders[0])
    digits = re.fullmatch("[0-9]{1,9}", request.GET.get("version", ""))
    number = int(digits[0]) if digits else None
    found = analyse(request.user, bot, ladder, number, all_opponents="opponents" in request.GET)
    ratings = {
        rating.ladder_id: rating for rating in ratings_of(request.user, [bot], final_too=True)
    }
    return render_for(
        request,
        bot,
        "bots/bot.html",
        latest=latest,
        ladder=ladder,
        ladders=[(each, ratings.get(each.pk)) for each in ladders],
        study=found,
        least_games=MIN_GAMES,
        games=list_games(request.user, GameFilter(bot=bot), None, 6),
    )


def games(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = visible_bot(request, bot_id)
    form = _games_form(request, bot)
    shown, older = page_of_games(request, form.wanted())
    return render_for(
        request, bot, "bots/games.html", form=form, games=shown, older=older, most=MAX_GAMES
    )


def replays(request: HttpRequest, bot_id: int) -> StreamingHttpResponse:
    bot = visible_bot(request, bot_id)
    form = _games_form(request, bot)
    return replays_response(request, bot, form.wanted(), before_of(request))


def versions(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = visible_bot(request, bot_id)
    newest_first = bot.versions.select_related("uploaded_by").order_by("-number")
    page = Paginator(newest_first, _VERSIONS_A_PAGE).get_page(request.GET.get("page"))
    return render_for(request, bot, "bots/versions.html", page=page)


def _games_form(request: HttpRequest, bot: Bot) -> GamesForm:
    form = GamesForm(request.user, bot, request.GET)
    if not form.is_valid():
        wrong = ", ".join(form.errors)
        raise Refused(f"The address asks for games that {bot} cannot have. Take out: {wrong}.")
    return form
