"""A folder game on a site of real processes, whose worker shares no cache with the others."""

import shutil
from pathlib import Path

import pytest

from tests import bots
from tests.servers import Postgres, Redis
from tests.site import Browser, Site
from tests.waiting import wait_until

PIG = Path(__file__).parents[2] / "games" / "pig"
ROLLS_TWICE = bots.source(decide="say(id=id, action=legal[message['view']['at_risk'] > 6])")


@pytest.mark.services
@pytest.mark.timeout(900)
def test_a_folder_game_gets_the_whole_site_on_postgresql_and_celery(tmp_path):
    with (
        Postgres() as postgres,
        Redis() as redis,
        Site(tmp_path, DATABASE_URL=postgres.url(), REDIS_URL=redis.url) as site,
    ):
        teacher = site.add_user("teacher", "--staff")
        shutil.copytree(PIG, tmp_path / "pig")
        assert "Added pig v1" in site.run("game", "add", "pig").stdout
        assert "already has" in site.run("game", "add", "pig").stdout
        shutil.rmtree(tmp_path / "pig")
        site.serve("--workers", 0)
        shutil.rmtree(site.data / "game-cache")
        site.start("worker")
        assert [each["slug"] for each in teacher.all("/ladders")] == [
            f"pig-{n}p" for n in range(2, 9)
        ]

        bot = teacher.upload("roller", ROLLS_TWICE, ladders="pig-2p")
        teacher.wait_for_rating(bot["id"], "pig-2p", seconds=300)
        game, browser = teacher.get(f"/games?bot={bot['id']}")["items"][0], Browser(site.url)
        assert "viewer-data" in browser.visit(f"/games/{game['id']}/").text
        story = wait_until(lambda: browser.visit(f"/games/{game['id']}/frames/story/0").text, 300)
        assert "roller v1" in story
        (tmp_path / "replay.json").write_bytes(
            browser.visit(f"/games/{game['id']}/replay.json").content
        )
        assert "in the sandbox" in site.run("game", "fetch", "pig", "--site", site.url).stdout
        assert ": OK" in site.run("verify", "replay.json", "--game", "pig-v1").stdout
        teacher.request("PATCH", f"/bots/{bot['id']}", json={"withdrawn": True})

        site.call(f"{__package__}.organiser.open_contest")
        for name in ("ada", "bob"):
            entry = (person := site.add_user(name)).upload(name, ROLLS_TWICE, contest="course")
            wait_until(lambda p=person, e=entry: p.get(f"/bots/{e['id']}")["current_version"], 300)
        site.call(f"{__package__}.organiser.start_tournament")
        archive = wait_until(lambda: browser.visit("/tournaments/1/archive.zip") or None, 300)
        (tmp_path / "final.zip").write_bytes(archive.content)
        site.run("verify", "final.zip", "--game", "pig-v1")
        measured = "SELECT count(*) FROM challenges_challenge WHERE results != '[]'"
        wait_until(lambda: site.query(measured) == [2], 300)

        site.run("backup", "backup.tar.gz")
        assert "Traceback" not in site.output
    with Site(tmp_path / "restored") as restored:
        restored.run("restore", tmp_path / "backup.tar.gz")
        restored.serve("--workers", 0, "--no-scheduler")
        assert "viewer-data" in Browser(restored.url).visit(f"/games/{game['id']}/").text
