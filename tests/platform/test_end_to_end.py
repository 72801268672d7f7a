"""From upload to rating to replay, with nothing mocked."""

import re
import signal

import pytest
import requests

from tests import bots
from tests.sandbox.back_ends import require_docker
from tests.servers import Redis
from tests.site import Site, family_of, wait_until_gone

TELLS_WHERE_IT_RUNS = bots.source(
    before="print('container:', os.path.exists('/.dockerenv'), 'uid:', os.getuid())"
)


def upload_and_follow(site):
    """Returns the bot's log of a rated game whose replay verifies."""
    author = site.add_user("author")
    bot = author.upload("scout", TELLS_WHERE_IT_RUNS, ladders="2p")
    assert author.wait_for_rating(bot["id"], seconds=240)["name"] == "scout"
    assert "scout" in requests.get(f"{site.url}/ladders/2p/", timeout=60).text

    game = author.get(f"/games?bot={bot['id']}")["items"][0]
    replay = author.request("GET", f"/games/{game['id']}/replay").content
    (site.folder / "replay.json").write_bytes(replay)
    assert ": OK" in site.run("verify", "replay.json").stdout

    [seat] = [seat["seat"] for seat in game["seats"] if seat["bot_id"] == bot["id"]]
    return author.request("GET", f"/games/{game['id']}/logs/{seat}").text


def test_the_embedded_site_does_it_all_and_leaves_no_process_behind(tmp_path):
    with Site(tmp_path) as site:
        serve = site.serve()
        link = re.search(r"one-time link: (\S+)", site.output)[1]
        assert requests.get(link, timeout=60).ok
        assert requests.get(f"{site.url}/static/viewer/theme.css", timeout=60).ok
        assert "container:" in upload_and_follow(site)

        family = family_of(serve)
        serve.send_signal(signal.SIGINT)
        assert serve.wait(60) == 0
        wait_until_gone(family)
        assert "Traceback" not in site.output


@pytest.mark.services
@pytest.mark.timeout(600)
def test_a_celery_worker_plays_the_bot_in_a_container_and_leaves_none_behind(tmp_path):
    require_docker()
    with Redis() as redis, Site(tmp_path, REDIS_URL=redis.url, SANDBOX="docker") as site:
        site.serve("--workers", 0)
        worker = site.start("worker")
        assert "container: True uid: 65534" in upload_and_follow(site)
        assert site.containers()

        family = family_of(worker)
        worker.terminate()
        assert worker.wait(120) == 0
        assert site.containers() == []
        wait_until_gone(family)
        assert "Traceback" not in site.output
