from datetime import timedelta

import pytest
from django.utils import timezone

from hegemon.jobs.models import Presence, Role, Status
from hegemon.matches.models import Series
from hegemon.operations import state
from hegemon.operations.state import SiteState
from tests.browser import assert_accessible, assert_fits_a_phone
from tests.platform import making


def status_of(*jobs):
    return [type(job).objects.get(pk=job.pk).status for job in jobs]


def test_it_says_what_each_process_is_doing(crew, queue):
    match = queue(Status.RUNNING, worker=crew[1].name)
    Presence.objects.create(name="second", role=Role.SCHEDULER)
    Presence.objects.create(name="starting", role=Role.WORKER)
    for name, minutes in (("killed", 2), ("long gone", 60)):
        seen = timezone.now() - timedelta(minutes=minutes)
        Presence.objects.create(name=name, role=Role.WORKER, least_trust=0, seen=seen)
    assert {process.presence.name: process.activity for process in SiteState().processes()} == {
        crew[0].name: "Ticking",
        "second": "Standing by",
        crew[1].name: f"On match {match.pk}",
        "starting": "Not ready",
        "killed": "Silent",
    }


def test_it_names_what_is_missing_and_the_cure(staff, browser_of):
    page = browser_of(staff).get("/status/").text
    assert "No scheduler is running" in page
    assert "hegemon worker" in page


def test_a_failed_match_shows_its_error_as_text_and_never_its_deal(queue, staff, browser_of):
    match = queue(error="OSError: <b>disk</b> full")
    page = browser_of(staff).get("/status/").text
    assert "OSError: &lt;b&gt;disk&lt;/b&gt; full" in page
    assert "scout v1, house:greedy" in page
    assert match.secret not in page


def test_retry_queues_one_job_or_all(queue, owner, staff, browser_of):
    check = making.upload(owner, "other").checks
    check.update(status=Status.FAILED)
    jobs, client = [queue(strikes=5), queue(), check.get()], browser_of(staff)
    client.post(f"/status/retry/match/{jobs[0].pk}/")
    assert status_of(*jobs) == [Status.WAITING, Status.FAILED, Status.FAILED]
    assert "Queued 2 jobs again" in client.post("/status/retry/", follow=True).text
    assert status_of(*jobs) == [Status.WAITING] * 3


def test_retry_drops_matches_that_nobody_waits_for(queue, owner, staff, browser_of):
    retired = queue()
    ended, running = (
        queue(series=Series.begin(retired.ladder, over=over)) for over in (True, False)
    )
    making.passed_version(owner)
    page = browser_of(staff).post("/status/retry/", follow=True).text
    assert status_of(retired, ended, running) == [Status.CANCELLED] * 2 + [Status.WAITING]
    assert "Dropped 2 matches" in page


@pytest.mark.parametrize("job", ["match/{}", "nonsense/{}", f"match/{10**30}"])
def test_retry_leaves_alone_what_has_not_failed(job, queue, staff, browser_of):
    match = queue(Status.FINISHED)
    reply = browser_of(staff).post(f"/status/retry/{job.format(match.pk)}/", follow=True)
    assert "nothing left to retry" in reply.text
    assert status_of(match) == [Status.FINISHED]


def test_visiting_a_buttons_address_does_nothing_and_says_why(queue, staff, browser_of):
    match = queue()
    reply = browser_of(staff).get("/status/retry/")
    assert (reply.status_code, reply["Allow"]) == (405, "POST")
    assert "takes only POST" in reply.text
    assert status_of(match) == [Status.FAILED]


def test_counts_stop_at_a_bound(queue, monkeypatch):
    monkeypatch.setattr(state, "MAX_COUNTED", 2)
    for _ in range(3):
        queue()
    assert [queue.failed for queue in SiteState().queues if queue.kind == "match"] == [2]


@pytest.mark.services
def test_in_a_browser(live_server, crew, queue, staff, browser_of, page):
    match = queue(error="OSError: No space left on device: " + "/a-long-path" * 12)
    session = browser_of(staff).cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    page.goto(f"{live_server.url}/status/")
    assert_fits_a_phone(page)
    assert_accessible(page)
    page.get_by_role("button", name=f"Retry {match}").click()
    page.get_by_text("Queued 1 job again.").wait_for()
    assert status_of(match) == [Status.WAITING]
