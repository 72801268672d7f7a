from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache

from hegemon import access
from hegemon.jobs.models import Status
from hegemon.lib.refusals import Refused, client_identity
from hegemon.matches.models import Game
from hegemon.queries.bot_habits import habits_of
from hegemon.reviews import jobs
from hegemon.reviews.models import Review
from hegemon.tables.models import Table
from hegemon.web.bots.views.common import render_for, visible_bot
from hegemon.web.viewer.review import review_data
from hegemon_kit.rules import Json

SWITCHED_OFF = "The organiser has switched reviews off for this contest."


def of_game(request: HttpRequest, game_id: int) -> HttpResponse:
    return _review(request, get_object_or_404(access.games(request.user), pk=game_id))


def of_table(request: HttpRequest, key: str) -> HttpResponse:
    return _review(request, get_object_or_404(access.tables(request.user).finished(), key=key))


@never_cache
def _review(request: HttpRequest, subject: Game | Table) -> HttpResponse:
    """The viewer's script asks for it with POST, and then waits for it with GET."""
    if request.method == "POST" and "url" in (offer := review_offer(request, subject)):
        try:
            jobs.request(client_identity(request), [subject])
        except Refused as refusal:
            return JsonResponse(offer | {"note": str(refusal)})
    return JsonResponse(review_offer(request, subject))


def habits(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = visible_bot(request, bot_id)
    rules = bot.contest.ladder.game_version if bot.contest else bot.game.current
    obstacle = jobs.obstacle(rules)
    if not access.may_review(request.user, bot.contest):
        obstacle = SWITCHED_OFF
    summary = None if obstacle else habits_of(request.user, bot)
    if request.method != "POST":
        context = {"summary": summary, "obstacle": obstacle}
        return render_for(request, bot, "reviews/habits.html", **context)
    if summary is None:
        raise Refused(obstacle, HTTPStatus.FORBIDDEN)
    jobs.request(client_identity(request), summary.unreviewed)
    return redirect("bot-habits", bot.pk)


def review_offer(request: HttpRequest, subject: Game | Table) -> Json:
    """What the viewer is told: the review, how to get it, or why not."""
    if not access.may_review(request.user, subject.ladder.contest):
        return {"note": SWITCHED_OFF}
    rules = subject.match.game_version if isinstance(subject, Game) else subject.game_version
    job = Review.objects.filter(**{subject._meta.model_name or "": subject}).first()
    if job and (findings := job.findings):
        return review_data(jobs.with_sound_chances(findings, rules), subject.ladder.players)
    if note := (job and job.refusal) or jobs.obstacle(rules):
        return {"note": note}
    if job and job.status in (Status.FAILED, Status.CANCELLED):
        return {"note": "The review failed. The site's staff can see why, and run it again."}
    return {
        "url": f"{subject.get_absolute_url()}review/",
        "headers": {"X-CSRFToken": get_token(request)},
        "status": job and job.status,
    }
