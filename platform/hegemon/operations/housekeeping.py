"""Deletes what nobody needs any more: old logs, sessions, previews and heartbeats.

It also notices sources that the operator has restored.
"""

import time
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core.files.storage import default_storage
from django.utils import timezone

from hegemon.accounts import sent_forms
from hegemon.contests import cleanup, loading
from hegemon.jobs import errands
from hegemon.jobs.models import Presence
from hegemon.matches import resting
from hegemon.matches.files import IS_GRADED, logs_kept_since
from hegemon.matches.keeping import forget_needless_games
from hegemon.matches.models import Seat
from hegemon.remote.seats import forget_old_messages
from hegemon.spending.caps import forget_old_calls
from hegemon.tables.playing import forget_old_tables

from . import game_uploads

_SECONDS_BETWEEN_ROUNDS = 60
# The tick waits meanwhile, so a backlog goes a little at a time.
_SECONDS_AT_ONCE = 0.2
_LOGS_AT_ONCE = 200


class Housekeeping:
    def __init__(self) -> None:
        self._due = time.monotonic()
        self._first_game = 0  # before it, only logs that are kept for good are left

    def advance(self) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _SECONDS_BETWEEN_ROUNDS
        if self.expire_logs():
            self._due = time.monotonic()
        else:
            resting.wake_restored()
            SessionStore.clear_expired()
            sent_forms.forget_old()
            errands.forget_old()
            game_uploads.discard_old()
            loading.discard_old()
            cleanup.delete_old_evidence()
            forget_old_tables()
            forget_old_calls()
            forget_needless_games()
            forget_old_messages()
            Presence.objects.filter(seen__lt=timezone.now() - timedelta(days=1)).delete()

    def expire_logs(self) -> int:
        """Delete some of the logs that are too old, and say how many."""
        if not settings.LOG_DAYS:
            return 0
        too_old = logs_kept_since()
        deadline = time.monotonic() + _SECONDS_AT_ONCE
        logged = Seat.objects.filter(game__gte=self._first_game).exclude(log="")
        oldest = logged.exclude(IS_GRADED).order_by("game_id")[:_LOGS_AT_ONCE]
        deleted: list[int] = []
        for seat, log, game, finished in oldest.values_list("pk", "log", "game", "game__finished"):
            if finished > too_old or (deleted and time.monotonic() > deadline):
                break
            # The file first: a row without one reads as expired, but nothing finds a lone file.
            default_storage.delete(log)
            deleted.append(seat)
            self._first_game = game
        return Seat.objects.filter(pk__in=deleted).update(log="")
