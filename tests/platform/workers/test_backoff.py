from hegemon.matches import playing
from hegemon.matches.models import Match


def test_a_worker_that_spoils_job_after_job_rests_between_them(ladder, greedy, worker, monkeypatch):
    def play_match(match, built_bots):
        if disk_is_full:
            raise OSError("disk full")
        match.finish()

    disk_is_full, now = True, 0
    monkeypatch.setattr(playing, "play_match", play_match)
    monkeypatch.setattr("hegemon.workers.worker.monotonic", lambda: now)
    Match.objects.bulk_create(
        Match.between(ladder, [greedy.current] * 2, batch=0) for _ in range(9)
    )
    assert [worker.work() for _ in range(4)] == [True, True, True, False]
    now += 60
    assert [worker.work() for _ in range(2)] == [True, False]
    disk_is_full, now = False, now + 60
    assert worker.work()
    disk_is_full = True
    assert [worker.work() for _ in range(2)] == [True, True]
