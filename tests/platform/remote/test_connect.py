"""`hegemon connect` and clients of one's own, against a real site."""

import json
import signal
import sys
from contextlib import suppress

import pytest
import requests

from tests import bots
from tests.games import HARVEST, NIM_TEXT, SEALED_BIDS, TUG
from tests.provider import StandIn
from tests.servers import Postgres, Redis
from tests.site import Browser, Site, family_of, signal_all
from tests.waiting import wait_until

OWN_SEATS = "matches_seat s JOIN bots_bot b ON b.id = s.bot_id AND b.is_remote"


@pytest.fixture
def open_site(tmp_path):
    with Site(tmp_path / "site") as site:

        def open_site(game, **settings):
            site.environment |= {f"HEGEMON_{name}": str(value) for name, value in settings.items()}
            assert "p-remote/" in site.run("game", "add", game, "--remote").stdout
            site.server, person = site.serve(), site.add_user("ada")
            site.environment |= {"HEGEMON_URL": site.url, "HEGEMON_TOKEN": person.token}
            return site, person

        yield open_site
        for process in site._processes[1:]:
            process.kill()


class Client:
    def __init__(self, person, game):
        self.person = person
        self.about = person.request(
            "POST", "/connections", json={"name": "far", "game": game}
        ).json()
        self.url = f"/connections/{self.about['key']}"

    def items(self):
        while True:
            with suppress(requests.ConnectionError):
                yield from self.person.get(f"{self.url}/messages")["items"]

    def answer(self, item):
        message = item["message"]
        answer = {"action": message["legal"][0], "ms": 1} if message["type"] == "decide" else {}
        self.person.request("POST", f"{self.url}/messages/{item['id']}", json=answer)

    def play_until(self, is_there):
        """Returns the first message that it holds for, unanswered."""
        for item in self.items():
            if is_there(item["message"]):
                return item
            self.answer(item)
        return None

    def replays(self, match):
        site = self.person.site
        games = wait_until(
            lambda: site.query(f"SELECT id FROM matches_game WHERE match_id = {match}")
        )
        return [self.person.get(f"/games/{game}/replay") for game in games]


def is_move(number):
    return lambda message: message["type"] == "decide" and message["id"] >= number


@pytest.mark.parametrize(
    "game", ["liars_dice", SEALED_BIDS, TUG, HARVEST, NIM_TEXT], ids=lambda game: game[-8:]
)
def test_a_bot_plays_unchanged_and_leaves_with_its_matches_finished(open_site, game):
    site, person = open_site(game)
    if game == NIM_TEXT:
        (site.folder / "far.py").write_text("import sys\nfor _ in sys.stdin: print(1, flush=True)")
        site.environment["HEGEMON_TOKEN"] = site.add_user("rival").token
        site.start("connect", "far.py", "--game", game)
        site.environment["HEGEMON_TOKEN"] = person.token
    else:
        bots.write_bot(
            site.folder, "far", decide="say(id=id, action=(legal or [message.get('example')])[0])"
        )
    client = site.start("connect", "far.py", "--game", game)
    wait_until(
        lambda: client.poll() is not None or len(site.query(f"SELECT 1 FROM {OWN_SEATS}")) > 3, 120
    )
    client.send_signal(signal.SIGINT)
    assert client.wait(120) == 0
    assert site.query(f"SELECT DISTINCT forfeit FROM {OWN_SEATS}") == [""]
    assert "Traceback" not in site.output
    deals = site.query("SELECT secret FROM matches_match")
    assert len(set(deals)) == len(deals)

    bot = next(each for each in person.all("/bots?mine=true") if each["name"] == "far")
    ladder = person.get(f"/bots/{bot['id']}")["ladders"][0]
    page = f"/bots/{bot['id']}/"
    for path in (page, f"{page}versions/", f"{page}v1/", f"/ladders/{ladder}/", "/play/"):
        assert Browser(site.url).visit(path).status_code == 200, path
    wait_until(lambda: person.standing(bot["id"], ladder))


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_restart_of_the_site_goes_on_at_the_same_move(open_site, how):
    site, person = open_site("civ", LEASE_SECONDS=5)
    client = Client(person, "civ")
    start = client.play_until(lambda message: message["type"] == "start")
    before = client.play_until(is_move(30))
    signal_all(family_of(site.server) if how == signal.SIGKILL else family_of(site.server)[:1], how)
    site.server.wait(60)
    site.serve()

    again = client.play_until(lambda message: message["type"] == "start")
    assert (again["seat"], again["message"]) == (start["seat"], start["message"])
    after = client.play_until(is_move(0))
    for field in ("id", "view", "legal", "bank_ms"):
        assert after["message"][field] == before["message"][field]
    client.answer(before)  # too late to count
    person.request("DELETE", client.url)
    ends = []
    while len(ends) < start["message"]["players"]:
        client.answer(end := client.play_until(lambda message: message["type"] == "end"))
        ends.append(end)
    replays = client.replays(start["match"])
    assert not any(replay["forfeits"] for replay in replays)
    assert len({json.dumps(replay["setup"]) for replay in replays}) == len(replays)


@pytest.mark.services
@pytest.mark.timeout(600)
def test_on_celery_it_plays_a_model_through_the_death_of_its_worker(tmp_path):
    with StandIn() as provider, Postgres() as postgres, Redis() as redis:
        listing = provider.listing(tmp_path / "models.toml", small=1)
        urls = {"DATABASE_URL": postgres.url(), "REDIS_URL": redis.url}
        with Site(tmp_path, MODELS=listing, LEASE_SECONDS=5, **urls) as site:
            site.run("game", "add", "connect_four", "--remote")
            site.query("UPDATE bots_bot SET withdrawn = true WHERE name <> 'model:small'")
            site.serve()
            worker, client = site.start("worker"), Client(site.add_user("ada"), "connect_four")
            before = client.play_until(is_move(6))
            signal_all(family_of(worker), signal.SIGKILL)
            site.start("worker")
            client.play_until(lambda message: message["type"] == "start")
            client.person.request("DELETE", client.url)
            assert client.play_until(is_move(0))["message"]["view"] == before["message"]["view"]
            for _ in range(2):
                client.answer(client.play_until(lambda message: message["type"] == "end"))
            for replay in client.replays(before["match"]):
                assert "model:small" in str(replay["players"])
                assert not replay["forfeits"]


def test_a_killed_client_is_replaced_in_the_middle_of_its_game(open_site):
    site, _ = open_site("connect_four")
    (folder := site.folder / "far").mkdir()
    hang = "if id > 3 and not os.path.exists('hung'): open('hung', 'w'); sys.stdin.read()\n"
    bots.write_bot(folder, decide=hang + bots.ANSWER)
    site.query("UPDATE ladders_ladder SET bank_ms = 600000")
    command = "connect", "far", "--game", "connect_four", "--run", f"{sys.executable} bot.py"
    first = site.start(*command)
    wait_until((folder / "hung").exists)
    first.kill()
    [match] = site.query("SELECT DISTINCT match_id FROM remote_message")
    site.start(*command)
    wait_until(lambda: site.query(f"SELECT id FROM matches_game WHERE match_id = {match}"), 120)
    assert site.query(f"SELECT DISTINCT forfeit FROM {OWN_SEATS}") == [""]
    assert site.query(f"SELECT attempt FROM matches_match WHERE id = {match}") == [1]


def test_staying_away_forfeits_a_match_that_has_begun_and_no_other(open_site):
    site, person = open_site("connect_four", REMOTE_GRACE_SECONDS=1)
    site.query("UPDATE ladders_ladder SET bank_ms = 0, move_ms = 100")
    client = Client(person, "connect_four")
    match = client.play_until(is_move(2))["match"]
    assert [[out["reason"] for out in each["forfeits"]] for each in client.replays(match)] == [
        ["timeout"]
    ] * 2
    wait_until(lambda: site.query("SELECT id FROM matches_match WHERE status = 'cancelled'"))
    assert len(site.query(f"SELECT 1 FROM {OWN_SEATS}")) == 2
    [report, _] = site.query(f"SELECT failure FROM {OWN_SEATS}")
    assert "before its grace was over" in report


def test_a_crash_is_explained_on_the_authors_machine(open_site):
    site, _ = open_site("connect_four")
    bots.write_bot(site.folder, "far", decide="1 / 0")
    site.start("connect", "far.py", "--game", "connect_four")
    assert wait_until(lambda: site.query(f"SELECT DISTINCT forfeit FROM {OWN_SEATS}")) == ["crash"]
    assert "ZeroDivisionError" in site.output
