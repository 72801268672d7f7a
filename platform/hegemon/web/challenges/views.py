from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from hegemon import access, submissions
from hegemon.challenges import running
from hegemon.lib.refusals import Refused
from hegemon.queries.game_lists import GameFilter, page_of_games
from hegemon.web.bots.views.common import own_bot, render_for, visible_bot
from hegemon.web.shortcuts import UserRequest, login_required, submitted

from .forms import ChallengeForm

_CHALLENGES_A_PAGE = 20


@login_required
def new(request: UserRequest, bot_id: int) -> HttpResponse:
    form, status = (
        ChallengeForm(request.user, visible_bot(request, bot_id), submitted(request)),
        200,
    )
    if form.is_valid():
        challenger, opponent = form.sides()
        ladder, deals = form.cleaned_data["ladder"], form.cleaned_data["deals"]
        try:
            versions = running.playing_version(challenger), running.playing_version(opponent)
            return redirect(running.challenge(request.user, *versions, ladder, deals))
        except Refused as refusal:
            form.add_error(None, str(refusal))
            status = refusal.status
    return render(request, "challenges/new.html", {"form": form}, status=status)


@require_POST
@login_required
def compare(request: UserRequest, bot_id: int, number: int) -> HttpResponse:
    version = get_object_or_404(own_bot(request, bot_id).versions, number=number)
    return redirect(running.compare_with_previous(request.user, version))


def of_bot(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = visible_bot(request, bot_id)
    listed = access.challenges(request.user).involving(bot).order_by("-pk")
    page = Paginator(listed, _CHALLENGES_A_PAGE).get_page(request.GET.get("page"))
    return render_for(request, bot, "challenges/of_bot.html", page=page)


def challenge(request: HttpRequest, challenge_id: int) -> HttpResponse:
    challenge = get_object_or_404(access.challenges(request.user), pk=challenge_id)
    # Deals that were under way when it ended are not in its figures.
    counted = GameFilter(series=challenge.series, first_matches=challenge.counted_matches)
    games, older = page_of_games(request, counted)
    context = {
        "challenge": challenge,
        "test": challenge.test() if challenge.is_comparison else None,
        "is_owner": access.owns(request.user, challenge.challenger.bot),
        "offered": submissions.versions_to_offer(request.user, challenge.challenger.bot),
        "games": games,
        "older": older,
    }
    return render(request, "challenges/challenge.html", context)


@require_POST
@login_required
def stop(request: UserRequest, challenge_id: int) -> HttpResponse:
    challenge = get_object_or_404(running.stoppable_by(request.user), pk=challenge_id)
    challenge.series.end()
    return redirect(challenge)
