"""Puts reviews in the queue, within the site's limits, and makes them."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from http import HTTPStatus

from django.utils import timezone

from arena.replays.files import load_replay
from arena.reviews.judges import has_own_judge
from arena.reviews.judging import GameReview, NoReview, require_judge, review
from hegemon.games.models import GameVersion
from hegemon.jobs.kinds import Kind, declare
from hegemon.jobs.models import Priority, current_capacity
from hegemon.lib.refusals import Refused, limit_rate
from hegemon.matches import files
from hegemon.matches.models import Game
from hegemon.tables.models import Table
from hegemon_kit.games import is_name
from hegemon_kit.rules import GameError

from .models import BEHIND_GAMES, Review

_PATIENCE = timedelta(seconds=10)
_SHARES = 5  # so reviews get at most a fifth of a busy worker
_REQUESTS_PER_HOUR = 200  # a whole class may share one address
_MAX_WAITING = 200


def _run(job: Review, _built_bots: object) -> None:
    started = timezone.now()
    if job.game:
        replay = load_replay(files.replay_bytes(job.game), job.game.match.game_version.source)
    else:
        assert job.table is not None
        replay = job.table.replay
    try:
        job.finish(result=json.dumps(review(replay).to_json()))
    except NoReview as error:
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


def obstacle(rules: GameVersion) -> str:
    """Why games under these rules have no review, or nothing."""
    try:
        require_judge(rules.rules)
    except NoReview as error:
        return str(error)
    except GameError:
        return "This game has no review, because its judge cannot be loaded."
    return ""


def with_sound_chances(found: GameReview, rules: GameVersion) -> GameReview:
    """Earlier releases stored chances from the tree search too, which do not come true."""
    with suppress(GameError):
        is_new_judge = is_name(rules.source) and rules.rules.perfect_information
        if found.judge or (has_own_judge(rules.rules) and not is_new_judge):
            return found
    return found._replace(chances=[])


def request(client: str, subjects: Sequence[Game | Table]) -> None:
    """Someone waits for a single review, so that goes before those that are asked for in bulk."""
    if Review.objects.unfinished().count() >= _MAX_WAITING:
        text = "Many reviews are waiting already. Try again in a few minutes."
        raise Refused(text, HTTPStatus.TOO_MANY_REQUESTS)
    limit_rate("review request", client, _REQUESTS_PER_HOUR, 3600)
    priority = BEHIND_GAMES + (len(subjects) > 1)
    for subject in subjects:
        field = {"game" if isinstance(subject, Game) else "table": subject}
        Review.objects.get_or_create(**field, defaults={"priority": priority})
        Review.objects.filter(**field, priority__gt=priority).update(priority=priority)
