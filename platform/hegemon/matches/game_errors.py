"""What a ladder does when its game's own code fails, which is no bot's fault.

It waits longer after each failure, so that other games keep the workers. One bot's moves may be
what leads the game into its fault, so bots rest one by one until games finish again.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from hegemon.jobs.models import Status
from hegemon.ladders.models import Ladder

from .models import Match, MatchQuerySet
from .resting import FORFEITED

ERRORS_BEFORE_A_REST = 3
_MAX_PAUSE_SECONDS = 600
_NOBODY_WAITS = Q(is_rated=True) | Q(series__over=True)
# Entries are found by this text, so a new wording needs a data migration.
REST_REASON = (
    "The game's own code keeps failing in its matches. This is not the bot's fault, and it lost "
    "no game. It plays again when the operator adds a fixed version of the game."
)


@transaction.atomic
def note(match: Match) -> None:
    """For a rated match."""
    [ladder] = match.ladder.row().lock()
    if ladder.retired or ladder.game_version_id != match.game_version_id:  # fixed while it ran
        return
    errors = ladder.game_errors_in_a_row + 1
    pause = timedelta(seconds=min(2**errors, _MAX_PAUSE_SECONDS))
    ladder.row().update(game_errors_in_a_row=errors, paused_until=timezone.now() + pause)
    ladder.matches.filter(status=Status.WAITING, is_rated=True).cancel()
    if errors % ERRORS_BEFORE_A_REST == 0:
        seated = ladder.entries.filter(version__in=match.slots, rest_reason="").order_by("games")
        if newest := seated.exclude(version__bot__owner=None).first() or seated.first():
            seated.filter(pk=newest.pk).update(rest_reason=REST_REASON)


def unmended() -> MatchQuerySet:
    """The matches that a game has failed, except those of a version that is no longer played."""
    is_replaced = Q(ladder__retired=True) | ~Q(game_version=F("ladder__game_version"))
    is_past = Q(ladder__practice_for__concluded=True) | (is_replaced & _NOBODY_WAITS)
    return Match.objects.failed_by_game().exclude(is_past)


def forget(ladder: Ladder) -> None:
    """Once its game has another version. The caller holds the ladder's lock."""
    ladder.row().update(game_errors_in_a_row=0, paused_until=None)
    # Forfeits too may have come from the old version's faults. If not, the bot soon rests again.
    resting = Q(rest_reason=REST_REASON) | Q(rest_reason__startswith=FORFEITED)
    ladder.entries.filter(resting).update(rest_reason="", recent_forfeits="")
    ladder.matches.filter(_NOBODY_WAITS).failed_by_game().cancel()
    ladder.revise()
