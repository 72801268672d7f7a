"""One fault after another, on one busy site with Celery, Redis, PostgreSQL and Docker.

After each, work must resume with no help. The last test audits all that the site did meanwhile.
"""

import json
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import docker
import pytest
import redis
import requests
from celery import Celery

from sandbox.containers.engine import connect
from tests.sandbox.back_ends import require_docker
from tests.servers import Postgres, Redis
from tests.site import Browser, family_of, signal_all, wait_until_gone
from tests.waiting import wait_until

from .busy import PATIENCE, SECONDS_TO_RESUME, BusySite

pytestmark = [pytest.mark.services, pytest.mark.timeout(900)]

TASK_ID = "always-the-same"


class Cluster(BusySite):
    def __init__(self, folder, postgres, redis):
        self.postgres, self.redis = postgres, redis
        super().__init__(
            folder,
            DATABASE_URL=postgres.url(),
            REDIS_URL=redis.url,
            SANDBOX="docker",
            LEASE_SECONDS=8,  # to save time; test_serve.py waits out the default
        )

    def open(self):
        self.populate()
        (self.data / "disk").mkdir()
        self.keep_replays_in("disk")
        self.scheduler = self.start("scheduler")
        self.workers = [self.start("worker"), self.start("worker")]
        self.serve("--workers", 0, "--no-scheduler")
        self.get_busy()

    def keep_replays_in(self, target):
        link = self.data / "link"
        link.symlink_to(self.data / target)
        link.replace(self.data / "files" / "replays")

    def health(self, query=""):
        return requests.get(f"{self.url}/healthz{query}", timeout=60).status_code

    def start_second_scheduler(self):
        process = self.start("scheduler")
        wait_until(lambda: self.count(f"jobs_presence WHERE name LIKE '%:{process.pid}:%'"))
        return process

    def wait_for_every_worker_to_play(self):
        for worker in self.workers:
            wait_until(partial(self.match_of, family_of(worker)), SECONDS_TO_RESUME)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    require_docker()
    folder = tmp_path_factory.mktemp("cluster")
    with Postgres() as postgres, Redis() as broker, Cluster(folder, postgres, broker) as cluster:
        cluster.open()
        yield cluster


@pytest.fixture
def site(cluster):
    """Busy with a new version that has just passed its check."""
    start = len(cluster.output)
    cluster.upload()
    cluster.resumes()
    yield cluster
    print(cluster.output[start:])


def test_the_match_of_a_killed_worker_goes_to_another(site):
    with site.frozen(site.workers[0]) as (match, family):
        signal_all(family, signal.SIGKILL)
    site.workers[0] = site.start("worker")
    site.wait_until_played_again(match)
    site.resumes()


def test_a_worker_that_comes_back_after_its_lease_changes_nothing(site):
    with site.frozen(site.workers[1]) as (match, family):
        site.wait_until_played_again(match)
        games = site.query(f"SELECT id FROM matches_game WHERE match_id = {match} ORDER BY id")
        attempt = site.match(match, "attempt")
    wait_until(lambda: site.match_of(family), SECONDS_TO_RESUME)  # it is on to the next
    assert site.query(f"SELECT id FROM matches_game WHERE match_id = {match} ORDER BY id") == games
    assert (site.match(match, "status"), site.match(match, "attempt")) == ("finished", attempt)


def test_a_worker_finishes_its_match_on_sigterm(site):
    with site.frozen(site.workers[1]) as (match, family):
        attempt = site.match(match, "attempt")
        site.workers[1].terminate()
    assert site.workers[1].wait(120) == 0
    wait_until_gone(family)
    site.workers[1] = site.start("worker")
    assert (site.match(match, "status"), site.match(match, "attempt")) == ("finished", attempt)


def test_a_second_scheduler_takes_over_from_a_killed_one(site):
    second = site.start_second_scheduler()
    site.resumes()
    site.scheduler.kill()
    site.scheduler = second
    site.resumes()


def test_a_scheduler_that_freezes_with_a_ladder_locked_stops_no_other(site):
    def holds_a_ladder(_):
        free = "(SELECT id FROM ladders_ladder FOR NO KEY UPDATE SKIP LOCKED) AS free"
        return site.count(free) < site.count("ladders_ladder")

    second = site.start_second_scheduler()
    with site.frozen(site.scheduler, when=holds_a_ladder):
        site.resumes()
        wait_until(lambda: not holds_a_ladder(None), SECONDS_TO_RESUME)
    site.resumes()  # it wakes in the middle of a tick, beside the one that took over
    second.terminate()
    assert (second.wait(60), site.scheduler.poll()) == (0, None)


def test_redis_may_restart_empty(site):
    first, second = (site.frozen(worker, when=lambda _: True) for worker in site.workers)
    with first, second, redis.Redis.from_url(site.redis.url) as client:
        site.upload()
        _send_hints(site, 5)
        assert client.llen("hegemon")
        site.redis.stop()
        site.redis.start()
    site.resumes()
    site.wait_for_every_worker_to_play()


def test_an_upload_while_redis_is_away_is_checked_when_it_is_back(site):
    site.redis.stop()
    site.upload()
    wait_until(lambda: site.health("?games") == 503)
    assert site.health() == 200
    site.redis.start()
    site.resumes()
    site.wait_for_every_worker_to_play()
    wait_until(lambda: site.health("?games") == 200)


def test_a_task_that_is_delivered_again_and_again_plays_no_match_twice(site):
    repeated = "matches_match WHERE attempt > strikes + 1"  # only a strike may cause another
    before = site.count(repeated)
    _send_hints(site, 8)
    with redis.Redis.from_url(site.redis.url) as client:

        def waiting_tasks():
            return {json.loads(task)["headers"]["id"] for task in client.lrange("hegemon", 0, -1)}

        wait_until(lambda: TASK_ID not in waiting_tasks(), PATIENCE)
    site.resumes()
    assert site.count(repeated) == before


def test_postgresql_may_crash_and_restart(site):
    with site.frozen(site.workers[0]):
        site.postgres.stop()
    assert site.health() == 503
    reply = requests.get(f"{site.url}/api/v1/ladders", timeout=60)
    assert (reply.status_code, "database" in reply.json()["detail"]) == (503, True)
    site.postgres.start()
    site.resumes()
    site.wait_for_every_worker_to_play()
    assert site.health() == 200


def test_a_removed_container_spoils_an_attempt_and_not_a_bot(site):
    def spoiled():
        return site.count("matches_match WHERE error LIKE 'SandboxError%' AND status = 'waiting'")

    with connect() as engine:

        def remove_until_one_was_in_use():
            for container in site.containers():
                with suppress(docker.errors.APIError):  # it went by itself
                    engine.remove_container(container, force=True)
                if spoiled():
                    return True
            return spoiled()

        wait_until(remove_until_one_was_in_use, PATIENCE)
    site.resumes()


def test_while_the_store_fails_matches_fail_in_sight_and_can_be_retried(site):
    staff = Browser(site.url)
    staff.sign_up("operator")
    site.query("UPDATE accounts_user SET is_staff = true WHERE username = 'operator'")

    site.keep_replays_in("secret-key")  # not a folder
    try:
        match, *_ = wait_until(
            lambda: site.query("SELECT id FROM matches_match WHERE status = 'failed'"), PATIENCE
        )
    finally:
        site.keep_replays_in("disk")
    site.resumes()

    retry = f"/status/retry/match/{match}/"
    assert site.match(match, "attempt") == 5
    assert retry in staff.visit("/status/").text
    assert "Queued 1 job again" in staff.submit("/status/", retry).text
    wait_until(lambda: site.match(match, "status") == "finished", PATIENCE)


def test_uploads_at_one_moment_become_one_bot_whose_last_version_plays(site):
    together = threading.Barrier(3)

    def upload(_):
        together.wait()
        return site.upload("twin", site.authors[0])

    with ThreadPoolExecutor(together.parties) as pool:
        replies = list(pool.map(upload, range(together.parties)))
    [bot] = {reply["id"] for reply in replies}
    assert sorted(reply["latest_version"]["number"] for reply in replies) == [1, 2, 3]
    site.resumes()
    assert site.authors[0].get(f"/bots/{bot}")["current_version"] == 3


def test_after_it_all_nothing_is_lost_counted_twice_blamed_or_left_behind(cluster):
    assert cluster.containers()
    family = [process for worker in cluster.workers for process in family_of(worker)]
    cluster.wind_down_and_audit()
    wait_until_gone(family)
    assert cluster.containers() == []


def _send_hints(site, times):
    with Celery(broker=site.redis.url, set_as_current=False) as app:
        for _ in range(times):
            app.send_task("hegemon.work", task_id=TASK_ID, queue="hegemon")
