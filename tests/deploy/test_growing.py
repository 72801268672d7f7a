"""A club's site moves from one machine to several, with its history, while it runs."""

from functools import partial

import pytest

from tests.platform.crashes.busy import PATIENCE, PLODDER, BusySite
from tests.servers import ObjectStore, Postgres, Redis
from tests.site import Browser, Site, family_of
from tests.waiting import wait_until

pytestmark = [pytest.mark.services, pytest.mark.timeout(900)]


def test_from_sqlite_to_postgresql_and_workers_that_share_no_folder_and_back(tmp_path):
    with Postgres() as postgres, Redis() as redis, ObjectStore() as store:
        shared = {
            "DATABASE_URL": postgres.url(),
            "REDIS_URL": redis.url,
            "S3_URL": f"{store.url}/{store.bucket}/club",
            "S3_ACCESS_KEY": "hegemon",
            "S3_SECRET_KEY": store.password,
            "LEASE_SECONDS": 8,
        }
        with BusySite(tmp_path / "laptop") as laptop:
            laptop.populate()
            laptop.serve()
            laptop.get_busy()
            server = laptop.move_to(tmp_path / "server", **shared)

        machines = [Site(tmp_path / name, **shared) for name in ("first", "second")]
        with server, machines[0], machines[1]:
            workers = [machine.start("worker") for machine in machines]
            server.serve("--workers", 0)
            server.upload()
            server.resumes(PATIENCE)
            for worker in workers:
                wait_until(partial(_has_finished_a_match, server, worker), PATIENCE)
            assert not any((site.data / "files").exists() for site in (server, *machines))

            ada = server.authors[0]
            first_game = server.query("SELECT min(id) FROM matches_game")[0]
            replay = ada.request("GET", f"/games/{first_game}/replay").content
            (server.folder / "replay.json").write_bytes(replay)
            assert ": OK" in server.run("verify", "replay.json").stdout

            back = server.move_to(tmp_path / "back", LEASE_SECONDS=8)
            _refuses_uploads_once_the_store_is_gone(server, store)
            assert "Traceback" not in machines[0].output + machines[1].output

    with back:
        back.serve()
        back.wind_down_and_audit()


def _has_finished_a_match(site, worker):
    theirs = " OR ".join(f"worker LIKE '%:{process.pid}:%'" for process in family_of(worker))
    return site.count(f"matches_match WHERE status = 'finished' AND ({theirs})")


def _refuses_uploads_once_the_store_is_gone(site, store):
    store.stop()
    reply = Browser(site.url).post(
        f"{site.url}/api/v1/bots",
        data={"name": "late"},
        files={"file": ("main.py", PLODDER)},
        headers={"Authorization": f"Bearer {site.authors[0].token}"},
        timeout=120,
    )
    assert (reply.status_code, "no fault of yours" in reply.text) == (503, True)
