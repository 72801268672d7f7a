"""From upload to rating to replay, with nothing mocked."""

import re
import signal

import psutil
import requests

from tests import bots
from tests.site import Site
from tests.waiting import wait_until

TELLS_WHERE_IT_RUNS = bots.source(
    before="print('container:', os.path.exists('/.dockerenv'), 'uid:', os.getuid())"
)


def upload_and_follow(site):
    """Returns the bot's log of a rated game whose replay verifies."""
    author = site.add_user("author")
    bot = author.upload("scout", TELLS_WHERE_IT_RUNS)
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
        serve = site.serve("--demo")
        link = re.search(r"one-time link: (\S+)", site.output)[1]
        assert requests.get(link, timeout=60).ok
        assert requests.get(f"{site.url}/static/viewer/theme.css", timeout=60).ok
        assert "container:" in upload_and_follow(site)

        family = psutil.Process(serve.pid).children(recursive=True)
        serve.send_signal(signal.SIGINT)
        assert serve.wait(60) == 0
        wait_until(lambda: not any(map(is_alive, family)), seconds=10)
        assert "Traceback" not in site.output


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
