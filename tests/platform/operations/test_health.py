"""Health means that games finish."""

from contextlib import nullcontext
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from hegemon.bots.models import Version
from hegemon.jobs.models import Presence, Status
from hegemon.matches import files, resting
from hegemon.matches.models import Match
from tests.browser import log_in
from tests.platform import making


def causes(client):
    answer = client.get("/healthz?games")
    assert answer.status_code == (503 if "causes" in answer.json() else 200)
    return answer.json().get("causes", [])


def test_a_store_that_takes_no_replays_fails_it_until_a_game_finishes(
    crew, queue, worker, client, staff, browser_of, monkeypatch
):
    def refuse(*_):
        raise PermissionError(13, "Permission denied", "replays/0")

    for _ in range(3):
        queue(Status.WAITING)
    with monkeypatch.context() as broken:
        broken.setattr(files, "save", refuse)
        worker.work()
        assert causes(client) == []  # one failure is no outage
        worker.work(), worker.work()
    assert causes(client) == ["failures"]
    assert "Permission denied" in browser_of(staff).get("/status/").text
    match = Match.objects.first()
    making.finished_match(match.ladder, [match.ladder.entries.first().version] * 2)
    assert causes(client) == []


def test_one_lost_source_leaves_it_well_and_a_lost_store_does_not(crew, bot, client):
    resting.note_damaged_source(bot.current)
    assert causes(client) == []
    for version in Version.objects.all():
        resting.note_damaged_source(version)
    assert causes(client) == ["files"]


def test_jobs_that_no_worker_takes_fail_it(crew, queue, client):
    queue(Status.WAITING, not_before=timezone.now() - timedelta(hours=1))
    assert causes(client) == ["stalled"]
    queue(Status.RUNNING)
    assert causes(client) == []


def test_with_the_disk_full_reading_works_and_writing_names_the_cause(
    bot, greedy, owner, staff, api_of, browser_of, monkeypatch
):
    def refuse_writes(execute, sql, *arguments):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            raise OperationalError("database or disk is full")
        return execute(sql, *arguments)

    api, operator, browser = api_of(owner), browser_of(staff), browser_of(owner)
    api.raise_request_exception = browser.raise_request_exception = False
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))
    # The test's own transaction would be spoiled by the first error, as a real request's is not.
    monkeypatch.setattr(
        "django.db.transaction.mark_for_rollback_on_error", lambda **_: nullcontext()
    )
    challenge = {"bot": bot.pk, "opponent": greedy.pk, "ladder": "2p", "deals": 2}
    with connection.execute_wrapper(refuse_writes):
        assert api.get("/api/v1/me").json()["username"] == "owner"
        assert causes(api) == ["disk"]
        status = operator.get("/status/").text
        assert ("is full" in status, "No scheduler" in status) == (True, False)
        refusal = api.post("/api/v1/challenges", challenge, "application/json")
    assert refusal.status_code == 503
    assert "disk is full" in refusal.json()["detail"]


def test_any_crash_in_the_api_is_answered_in_json(owner, api_of, monkeypatch):
    api = api_of(owner)
    api.raise_request_exception = False
    monkeypatch.setattr("hegemon.api.auth.limit_rate", lambda *_, **__: 1 / 0)
    answer = api.get("/api/v1/me")
    assert (answer.status_code, list(answer.json())) == (500, ["detail"])


@pytest.mark.services
def test_an_open_status_page_stops_being_green_when_the_site_dies(live_server, crew, staff, page):
    Presence.objects.update(seen=timezone.now() + timedelta(hours=1))
    log_in(page, live_server.url, staff)
    page.goto(f"{live_server.url}/status/")
    all_is_well = page.get_by_text("The scheduler is running")
    all_is_well.wait_for()
    page.route("**/status/", lambda route: route.abort())
    page.get_by_text("has not been able to update").wait_for()
    assert not all_is_well.is_visible()
    page.unroute("**/status/")
    page.get_by_text("has not been able to update").wait_for(state="detached")
    assert all_is_well.is_visible()
    page.problems.clear()  # the browser logs each failed request
