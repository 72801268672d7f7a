"""Models on a real site, embedded and on Celery."""

import gzip
import re
import signal
import tarfile
import time
import zipfile
from contextlib import ExitStack

import pytest

from tests.provider import KEY, StandIn, completion, first_legal
from tests.sandbox.back_ends import require_docker
from tests.servers import Postgres, Redis
from tests.site import Browser, Site, family_of, signal_all
from tests.waiting import wait_until

ASKS = """
from hegemon_kit import run

def choose(decision):
    print(decision.ask(f"Seed {decision.random.random()}")[:4])
    return decision.legal[0]

run(choose)
"""


def leaks(content):
    return KEY.encode() in (gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content)


@pytest.mark.parametrize("on_celery", [False, pytest.param(True, marks=pytest.mark.services)])
@pytest.mark.timeout(600)
def test_a_bot_asks_through_a_crash_and_its_game_can_be_run_again(on_celery, tmp_path):
    with ExitStack() as stack:
        provider = stack.enter_context(StandIn(seconds=0.2))
        provider.answer = lambda body: completion(first_legal(body), reasoning=f"Key {KEY}")
        listing = provider.listing(tmp_path / "models.toml", small=1)
        settings = {"MODELS": listing, "MODEL_KEY": KEY, "LEASE_SECONDS": 5}
        if on_celery:
            require_docker()
            settings["DATABASE_URL"] = stack.enter_context(Postgres()).new_database()
            settings |= {"REDIS_URL": stack.enter_context(Redis()).url, "SANDBOX": "docker"}
        site = stack.enter_context(Site(tmp_path, **settings))
        site.run("game", "add", "connect_four")
        served = site.serve()
        worker = site.start("worker") if on_celery else served
        author = site.add_user("author")
        with zipfile.ZipFile(tmp_path / "bot.zip", "w") as archive:
            archive.writestr("main.py", ASKS)
            archive.writestr("hegemon.toml", 'model = "small"\ngame = "connect_four"')
        bot = author.upload("asker", (tmp_path / "bot.zip").read_bytes())

        wait_until(lambda: len(site.query("SELECT id FROM spending_paidcall")) >= 3, seconds=300)
        signal_all(family_of(worker), signal.SIGKILL)
        site.start("worker") if on_celery else site.serve()
        [ladder] = site.query("SELECT slug FROM ladders_ladder WHERE game = 'connect_four'")
        assert author.wait_for_rating(bot["id"], ladder, seconds=300)["usage"]["tokens_a_game"]
        assert site.query("SELECT attempt FROM bots_check") == [2]
        first = [str(body) for body in provider.bodies[:3]]
        assert [str(body) for body in provider.bodies[3:8] if str(body) in first] == []

        game = author.get(f"/games?bot={bot['id']}")["items"][0]
        [seat] = [seat["seat"] for seat in game["seats"] if seat["bot_id"] == bot["id"]]
        for name, path in {"game.json": "replay", f"game.seat{seat}.log": f"logs/{seat}"}.items():
            (tmp_path / name).write_bytes(
                author.request("GET", f"/games/{game['id']}/{path}").content
            )
        assert "| Key [key]" in (tmp_path / f"game.seat{seat}.log").read_text()
        again = site.run("rerun", "game.json", "bot.zip", "--seat", seat, "--sandbox", "local")
        assert "The same as the replay" in again.stdout

        site.run("backup", "backup.tar")
        with tarfile.open(tmp_path / "backup.tar") as backup:
            assert not any(leaks(backup.extractfile(one).read()) for one in backup if one.isfile())
        assert KEY not in site.output
        assert "Traceback" not in site.output


def test_a_visitor_plays_a_model_until_the_cap_for_play_and_goes_on_the_next_day(tmp_path):
    with StandIn() as provider:
        listing = provider.listing(tmp_path / "models.toml", small=10)
        provider.answer = lambda body: completion(first_legal(body), usage=(1000, 100))
        with Site(tmp_path, MODELS=listing, PLAY_DOLLARS=0.04) as site:
            site.run("game", "add", "connect_four")
            site.serve()
            wait_until(lambda: site.query("SELECT id FROM jobs_presence WHERE least_trust = 0"))
            [bot] = site.query("SELECT id FROM bots_bot WHERE name = 'model:small'")
            visitor = Browser(site.url)
            lobby = visitor.visit("/play/").text
            assert "A language model." in lobby
            url = visitor.submit("/play/", f"/bots/{bot}/play/", seat=1).url
            visitor.headers["X-CSRFToken"] = re.findall(r'middlewaretoken" value="(\w+)', lobby)[0]

            def stopped():
                state = visitor.get(f"{url}state/").json()
                if state["turn"]:
                    visitor.post(f"{url}move/", json={"move": state["move"], "action": 6})
                return state["stopped"]

            assert "Play's cap" in wait_until(stopped)
            [spent] = site.query("SELECT dollars FROM spending_spending WHERE payer = 'play'")
            assert 0 < spent == pytest.approx(0.011 * len(provider.bodies))

            site.query("DELETE FROM spending_spending")
            time.sleep(1)
            assert stopped()
            site.query("UPDATE tables_table SET changed = datetime('now', '-1 day')")
            assert wait_until(lambda: visitor.get(f"{url}state/").json()["turn"])
            assert site.query("SELECT problem FROM tables_table") == [""]
