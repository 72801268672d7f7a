import json
from datetime import timedelta

from django.utils import timezone

from arena import reviews
from arena.replays.files import load_replay
from hegemon.jobs.capacity import current_capacity
from hegemon.jobs.kinds import Kind, declare
from hegemon.jobs.models import Priority
from hegemon.matches import files

from .models import Review

_PATIENCE = timedelta(seconds=10)
_SHARES = 5  # so reviews get at most a fifth of a busy worker


def _run(job: Review, _built_bots: object) -> None:
    started = timezone.now()
    if job.game:
        replay = load_replay(files.replay_bytes(job.game), job.game.match.game_version.source)
    else:
        assert job.table is not None
        replay = job.table.replay
    try:
        job.finish(result=json.dumps(reviews.review(replay).to_json()))
    except reviews.NoReview as error:
        job.finish(refusal=str(error))
    job.rest_until = started + _SHARES * (timezone.now() - started)


def _prefer(due: list[Review], previous: Review | None) -> list[Review]:
    """A busy ladder's queue is never empty. So now and then, one review takes its turn in it."""
    running, now = Review.objects.running().count(), timezone.now()
    if running >= max(1, current_capacity().workers // 2):
        return []  # the other workers stay free for games and uploads
    is_rested = previous is None or not previous.rest_until or previous.rest_until < now
    if is_rested and not running and due[0].created < now - _PATIENCE:
        due[0].priority = Priority.NORMAL  # only for this claim; the row keeps its own
    return due


declare(Kind(Review, _run, named_by="game", prefer=_prefer))
