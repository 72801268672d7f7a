"""Putting reviews in the queue, within the site's limits."""

from collections.abc import Sequence
from http import HTTPStatus

from arena.reviews import NoReview, require_judge
from hegemon.games.models import GameVersion
from hegemon.lib.refusals import Refused, limit_rate
from hegemon.matches.models import Game
from hegemon.tables.models import Table
from hegemon_kit.rules import GameError

from .models import BEHIND_GAMES, Review

_REQUESTS_PER_HOUR = 200  # a whole class may share one address
_MAX_WAITING = 200


def obstacle(rules: GameVersion) -> str:
    """Why games under these rules have no review, or nothing."""
    try:
        require_judge(rules.rules)
    except NoReview as error:
        return str(error)
    except GameError:
        return "This game has no review, because its judge cannot be loaded."
    return ""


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
