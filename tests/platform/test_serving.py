"""`hegemon serve` with no proxy in front, and clients that are slow, large or cut off."""

import socket
from contextlib import ExitStack

import pytest
import requests

from tests.servers import Redis
from tests.site import Site, family_of, wait_until_gone
from tests.waiting import wait_until

pytestmark = pytest.mark.services

MIB = 2**20
UPLOAD = "POST /api/v1/bots HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n{}\r\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("serving"), UPLOAD_MIB=2, WORKERS=0) as site:
        site.serve()
        yield site


def connect(site):
    return socket.create_connection(("127.0.0.1", int(site.url.rpartition(":")[2])), timeout=60)


def test_pages_answer_while_200_clients_stall(site):
    form = "Content-Type: multipart/form-data; boundary=x\r\n"
    beginnings = [b"", b"GET / HTTP/1.1\r\nHo", UPLOAD.format(MIB, form).encode() + b"x" * 9999]
    with ExitStack() as stalled:
        for number in range(200):
            stalled.enter_context(connect(site)).sendall(beginnings[number % 3])
        for path in ("/", "/healthz") * 4:
            assert requests.get(site.url + path, timeout=60).ok


def test_an_oversize_upload_is_told_the_limit(site):
    answer = requests.post(f"{site.url}/api/v1/bots", data=bytes(20 * MIB), timeout=60)
    assert answer.status_code == 413
    assert "The upload is 20 MiB, and the limit is 2 MiB." in answer.json()["detail"]


def test_a_client_that_asks_first_is_refused_before_it_sends(site):
    with connect(site) as client:
        client.sendall(UPLOAD.format(5000 * MIB, "Expect: 100-continue\r\n").encode())
        answer = client.makefile("rb").read()
    assert answer.startswith(b"HTTP/1.1 413")
    assert b"the limit is 2 MiB" in answer


def test_a_proxy_on_this_machine_may_name_the_scheme(site):
    headers = {"X-Forwarded-Proto": "https"}
    page = requests.get(f"{site.url}/api/v1/bots?limit=1", headers=headers, timeout=60).json()
    assert page["next"].startswith("https://")


def test_a_killed_site_can_be_started_again_at_once(tmp_path):
    with Site(tmp_path) as site:
        serve = site.serve()
        family = family_of(serve)
        serve.kill()
        again = site.serve()  # which the dying site may answer for
        wait_until_gone(family)
        wait_until(lambda: again.poll() is not None or site.output.count("Hegemon is at") == 2, 120)
        assert again.poll() is None, site.output


def test_with_redis_the_web_host_runs_no_bots_whatever_the_workers_setting(tmp_path):
    with Redis() as redis, Site(tmp_path, REDIS_URL=redis.url, WORKERS=3) as site:
        site.serve()
        assert "Games are left to Celery" in site.output
        assert not site.query("SELECT id FROM jobs_presence WHERE role = 'worker'")
