from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from hegemon.matches import files
from hegemon.matches.models import Game, Seat
from hegemon.operations import housekeeping
from hegemon.workers import scheduler
from tests.platform import making


@pytest.fixture
def logs(ladder, bot, greedy):
    """Those of a match played 31 days ago, and those of one played 29 days ago."""

    def played(days_ago):
        match = making.finished_match(ladder, [bot.current, greedy.current], log="hello")
        match.games.update(finished=timezone.now() - timedelta(days=days_ago))
        return set(Seat.objects.filter(game__match=match).values_list("log", flat=True))

    return played(31), played(29)


def named_logs():
    return set(Seat.objects.exclude(log="").values_list("log", flat=True))


def test_the_scheduler_expires_old_logs_and_keeps_results_and_replays(logs, monkeypatch):
    old, recent = logs
    monkeypatch.setattr(housekeeping, "_LOGS_AT_ONCE", 1)  # a backlog
    monkeypatch.setattr(scheduler, "tick", lambda: None)
    leader = scheduler.Scheduler()
    for _ in range(len(old) + 1):
        leader.heartbeat.beat()
        leader.work()
    assert named_logs() == set(filter(default_storage.exists, old | recent)) == recent
    assert Seat.objects.count() == 8
    assert all(map(files.replay_bytes, Game.objects.all()))


def test_zero_days_keeps_logs_for_good(logs, settings):
    settings.LOG_DAYS = 0
    housekeeping.Housekeeping().advance()
    assert named_logs() == set.union(*logs)


def test_a_log_that_cannot_be_deleted_is_not_forgotten(logs, monkeypatch):
    def refuse(name):
        raise OSError("the store is away")

    monkeypatch.setattr(default_storage, "delete", refuse)
    with pytest.raises(OSError, match="away"):
        housekeeping.Housekeeping().expire_logs()
    assert named_logs() == set.union(*logs)
