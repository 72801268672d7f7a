from django.utils import timezone

from hegemon.jobs.models import Capacity
from hegemon.ladders.models import Ladder

from .matchmaking import queue_matches
from .publishing import refit
from .totals import count_new_matches


def advance(ladder: Ladder, capacity: Capacity) -> None:
    """One ladder's share of a tick."""
    if ladder.matches.all().uncounted().exists():
        count_new_matches(ladder)
        if ladder.game_errors_in_a_row:
            ladder.row().update(game_errors_in_a_row=0)
        ladder.refresh_from_db()
    if ladder.rated_revision < ladder.revision and ladder.rate_after <= timezone.now():
        refit(ladder)
        ladder.refresh_from_db()
    if not ladder.is_concluded:
        queue_matches(ladder, capacity)
