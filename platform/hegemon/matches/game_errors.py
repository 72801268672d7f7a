"""What a ladder does when its game's own code fails, which is no bot's fault.

It waits longer after each failure, so that other games keep the workers. One bot's moves may be
what leads the game into its fault, so bots rest one by one until games finish again.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from hegemon.jobs.models import Status
from hegemon.ladders.models import Ladder

from .models import Match

ERRORS_BEFORE_A_REST = 3
_MAX_PAUSE_SECONDS = 600
# Entries are found by this text, so a new wording needs a data migration.
REST_REASON = (
    "The game's own code keeps failing in its matches. This is not the bot's fault, and it lost "
    "no game. It plays again when the operator adds a fixed version of the game."
)


@transaction.atomic
def note(match: Match) -> None:
    """For a rated match."""
    [ladder] = match.ladder.row().lock()
    errors = ladder.game_errors_in_a_row + 1
    pause = timedelta(seconds=min(2**errors, _MAX_PAUSE_SECONDS))
    ladder.row().update(game_errors_in_a_row=errors, paused_until=timezone.now() + pause)
    ladder.matches.filter(status=Status.WAITING, is_rated=True).cancel()
    if errors % ERRORS_BEFORE_A_REST == 0:
        seated = ladder.entries.filter(version__in=match.slots, rest_reason="").order_by("games")
        if newest := seated.exclude(version__bot__owner=None).first() or seated.first():
            seated.filter(pk=newest.pk).update(rest_reason=REST_REASON)


def forget(ladder: Ladder) -> None:
    """Once its game has another version. The caller holds the ladder's lock."""
    ladder.row().update(game_errors_in_a_row=0, paused_until=None)
    ladder.entries.filter(rest_reason=REST_REASON).update(rest_reason="")
    ladder.matches.filter(Q(is_rated=True) | Q(series__over=True)).failed_by_game().cancel()
    ladder.revise()
