from datetime import timedelta

from django.conf import settings
from django.db.models import F, Q
from django.utils import timezone

from hegemon.jobs.models import Capacity
from hegemon.ladders.models import Ladder
from hegemon.matches.models import Match

from .matchmaking import queue_matches
from .publishing import refit
from .totals import count_new_matches


def ladders_with_work(capacity: Capacity) -> list[Ladder]:
    """In one query, so that an idle ladder costs a tick nothing.

    Those that have waited longest come first, as a remote bot may have room for only one match.
    """
    now = timezone.now()
    has_work = Q(pk__in=Match.objects.uncounted().values("ladder"))
    has_work |= Q(rated_revision__lt=F("revision"), rate_after__lte=now)
    if capacity.workers:
        trickle_due = Q(paired_at__lt=now - timedelta(seconds=settings.TRICKLE_SECONDS))
        is_open = Q(retired=False) & ~Q(practice_for__concluded=True)
        has_work |= is_open & (Q(idle=False) | trickle_due)
    ladders = Ladder.objects.filter(has_work).order_by("paired_at")
    return list(ladders.select_related("game_version", "practice_for"))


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
