"""Jobs that wait, or prove slow, beside others on one worker."""

import threading
import time
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from arena import cores
from hegemon.bots.models import Check
from hegemon.jobs.models import Status
from hegemon.matches import playing
from hegemon.matches.keeping import forget_needless_games
from hegemon.matches.models import Game, KeptGame, Match
from hegemon.workers.worker import Worker
from tests import bots
from tests.platform.making import passed_version, upload


@pytest.fixture
def queue(ladder, greedy):
    def queue(lane, count=1, version=greedy.current):
        due = {"lane": lane, "not_before": timezone.now() - timedelta(seconds=5)}
        return Match.objects.bulk_create(
            Match.between(ladder, [version] * 2, batch=0, **due) for _ in range(count)
        )

    return queue


@pytest.fixture
def may_end(worker, monkeypatch):
    """Until it is set, matches of the lane "model" wait, and those of "chess" and "go" compute."""
    may_end = threading.Event()

    def play_match(match, built_bots):
        if match.lane == "model":
            with cores.waiting():
                may_end.wait(60)
        while match.lane in ("chess", "go") and not may_end.wait(0.002):
            cores.note_thinking(9)
            cores.share()
        match.finish()

    monkeypatch.setattr(playing, "play_match", play_match)
    monkeypatch.setattr(cores, "is_memory_short", lambda: False)
    yield may_end
    may_end.set()
    worker.drain()


def begin_all(worker):
    while Worker.work(worker):
        pass
    with cores.Task(worker.core, urgency=9):  # The connection goes with the core.
        return sorted(Match.objects.values_list("lane", "status"))


def test_games_that_wait_fill_their_room_and_shut_nobody_out(worker, queue, may_end, settings):
    settings.OPEN_GAMES = 5
    queue("model", 50), queue("quick", 3)
    assert begin_all(worker) == (
        [("model", "running")] * 5 + [("model", "waiting")] * 45 + [("quick", "finished")] * 3
    )


def test_no_more_are_left_waiting_when_memory_is_short(worker, queue, may_end, monkeypatch):
    monkeypatch.setattr(cores, "is_memory_short", lambda: True)
    queue("model", 2), queue("quick")
    assert begin_all(worker) == [("model", "running"), ("model", "waiting"), ("quick", "finished")]


def test_slow_games_take_turns_with_all_else_and_are_begun_once(worker, queue, may_end, owner):
    queue("chess", 2), queue("go"), queue("quick", 2)
    assert begin_all(worker) == [
        ("chess", "running"),
        ("chess", "waiting"),
        ("go", "running"),
        *[("quick", "finished")] * 2,
    ]
    with cores.Task(worker.core, urgency=9):
        upload(owner)
        Check.objects.update(not_before=timezone.now() - timedelta(seconds=5))
    begin_all(worker)
    assert worker.core.wait_for(lambda: len(worker.core.tasks) == 2, 60)
    may_end.set()
    worker.drain()
    assert Check.objects.get().version.status == "passed"
    assert set(Match.objects.exclude(status=Status.WAITING).values_list("attempt")) == {(1,)}


def test_a_wait_has_no_use_of_the_workers_connection(worker, queue, monkeypatch):
    seen = []

    def play_match(match, built_bots):
        seen.append(connection.connection)
        with cores.waiting():
            seen.append(connection.connection)
        seen.append(connection.connection)

    monkeypatch.setattr(playing, "play_match", play_match)
    queue("model")
    worker.work()
    assert seen == [connection.connection, None, connection.connection]


def test_a_cancelled_match_stops_in_the_middle_of_a_move(worker, queue, ladder, owner):
    ladder.row().update(bank_ms=600_000)
    queue("slow", version=passed_version(owner, source=bots.source(decide="time.sleep(600)")))
    assert Worker.work(worker)
    time.sleep(0.2)
    worker.heartbeat.stop_unwanted_jobs()
    assert not worker.core.wait_for(lambda: not worker.core.tasks, 0.2)
    Match.objects.cancel()
    worker.heartbeat.stop_unwanted_jobs()
    assert worker.core.wait_for(lambda: not worker.core.tasks, 30)
    assert (Match.objects.get().status, Game.objects.count()) == (Status.CANCELLED, 0)


@pytest.mark.parametrize("end", [cores.Stopped(), cores.Postponed(3600), OSError("disk full")])
def test_the_next_attempt_goes_on_after_the_finished_games(worker, queue, monkeypatch, owner, end):
    play_game, played = playing.play_game, []

    def fail_the_second(sandbox, fixture):
        played.append(None if len(played) == 1 else play_game(sandbox, fixture))
        if played[-1] is None:
            raise end
        return played[-1]

    monkeypatch.setattr(playing, "play_game", fail_the_second)
    talker = passed_version(owner, source=bots.source(before="print('hi', file=sys.stderr)"))
    [match] = queue("lane", version=talker)
    worker.work()
    match.refresh_from_db()
    assert (match.status, match.strikes) == (Status.WAITING, isinstance(end, OSError))
    is_put_off = match.not_before > timezone.now() + timedelta(minutes=59)
    assert (is_put_off, Game.objects.count()) == (isinstance(end, cores.Postponed), 0)

    Match.objects.update(not_before=match.created)
    worker.work()
    first, _, second = played
    games = match.games.order_by("rotation")
    stored = [playing.files.replay_bytes(game) for game in games]
    assert stored == [playing.files.dump_replay(each.replay) for each in (first, second)]
    seats = games[0].seats.order_by("number")
    assert [seat.rank for seat in seats] == first.ranks
    assert [playing.files.log_of(seat) for seat in seats] == list(first.logs)
    forget_needless_games()
    assert not KeptGame.objects.exists()
