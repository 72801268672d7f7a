from datetime import timedelta

import pytest
from django.utils import timezone

from hegemon.jobs.models import LeaseLost, Status, Trust
from hegemon.matches.models import Match


@pytest.fixture
def job(ladder, bot, greedy):
    match = Match.between(ladder, [bot.current, greedy.current], batch=0)
    match.save()
    return match


def again(job):
    """The same row, as another process would read it."""
    return Match.objects.get(pk=job.pk)


def let_the_lease_run_out():
    Match.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    Match.objects.expire_leases()


def test_only_one_of_two_workers_gets_a_job(job):
    rival = again(job)
    assert job.claim("first")
    assert not rival.claim("second")


def test_a_second_report_of_a_result_is_refused(job):
    job.claim("first")
    job.finish()
    with pytest.raises(LeaseLost):
        job.finish()


def test_a_worker_that_comes_back_after_its_lease_changes_nothing(job):
    job.claim("slow")
    let_the_lease_run_out()
    assert again(job).claim("next")

    job.fail_attempt("late"), job.release()
    with pytest.raises(LeaseLost):
        job.finish()
    assert (again(job).status, again(job).worker) == (Status.RUNNING, "next")


def test_a_renewed_lease_does_not_expire(job):
    job.claim("first")
    Match.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    Match.objects.renew()
    Match.objects.expire_leases()
    assert again(job).status == Status.RUNNING


def test_attempts_back_off_are_capped_and_can_be_retried(job):
    for _ in range(Match.MAX_FAILED_ATTEMPTS):
        assert again(job).claim("doomed")
        let_the_lease_run_out()
        assert not Match.objects.due().exists()
    assert again(job).status == Status.FAILED
    assert again(job).error == "The worker doomed stopped answering."

    Match.objects.retry()
    assert list(Match.objects.due()) == [job]


def test_a_job_handed_back_has_no_strike(job):
    job.claim("stopping")
    job.release()
    assert (again(job).status, again(job).strikes) == (Status.WAITING, 0)


def test_a_strangers_bot_is_not_due_where_it_cannot_be_confined(job):
    assert not Match.objects.due(least_trust=Trust.STAFF).exists()
