"""What the viewer is told about a game's review: the review, how to get it, or why not."""

from django.http import HttpRequest
from django.middleware.csrf import get_token

from hegemon import access
from hegemon.jobs.models import Status
from hegemon.matches.models import Game
from hegemon.reviews import requesting
from hegemon.reviews.models import Review
from hegemon.tables.models import Table
from hegemon.web.viewer import review_data
from hegemon_kit.rules import Json

SWITCHED_OFF = "The organiser has switched reviews off for this contest."


def review_offer(request: HttpRequest, subject: Game | Table) -> Json:
    if not access.may_review(request.user, subject.ladder.contest):
        return {"note": SWITCHED_OFF}
    rules = subject.match.game_version if isinstance(subject, Game) else subject.game_version
    job = Review.objects.filter(**{subject._meta.model_name or "": subject}).first()
    if job and (findings := job.findings):
        return review_data(findings)
    if note := (job and job.refusal) or requesting.obstacle(rules):
        return {"note": note}
    if job and job.status in (Status.FAILED, Status.CANCELLED):
        return {"note": "The review failed. The site's staff can see why, and run it again."}
    return {
        "url": f"{subject.get_absolute_url()}review/",
        "headers": {"X-CSRFToken": get_token(request)},
        "status": job and job.status,
    }
