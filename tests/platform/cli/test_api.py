"""The client against a server that misbehaves. test_site_commands.py has the real site."""

import json
import stat
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlencode

import pytest

from hegemon.cli._api import SiteError
from hegemon.cli._login import login_file, site_address
from tests.bots import write_bot
from tests.engine.civ.test_conformance import LINES

from .commands import hegemon

HOSTILE = "../\x1b[2J"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.removeprefix("/api/v1")
        self.server.asked.append((path, self.headers["Authorization"]))
        answer = self.server.answers.get(path, (404, {"detail": "Not found."}))
        answer = answer.pop(0) if isinstance(answer, list) else answer
        status, body = answer if isinstance(answer, tuple) else (200, answer)
        self.send_response(status)
        if status == 302:
            self.send_header("Location", body)
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.delenv("HEGEMON_URL", raising=False)
    monkeypatch.delenv("HEGEMON_TOKEN", raising=False)
    monkeypatch.chdir(tmp_path)
    servers = []

    def serve():
        server = HTTPServer(("127.0.0.1", 0), Handler)
        server.url, server.asked = f"http://127.0.0.1:{server.server_port}", []
        server.answers = {"/me": {"username": HOSTILE}}
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        servers.append(server)
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def site(serve):
    site = serve()
    assert hegemon("login", site.url, input="\ufeffsecret\r\n").exit_code == 0
    return site


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("Hegemon.example", "https://hegemon.example"),
        ("localhost:8000/", "http://localhost:8000"),
        (" https://hegemon.example/civ/account/?next=x ", "https://hegemon.example/civ"),
        ("http://[::1]:8000/api/v1", "http://[::1]:8000"),
    ],
)
def test_an_address_is_taken_as_people_paste_it(typed, address):
    assert site_address(typed) == address


@pytest.mark.parametrize(
    "typed", ["", "ftp://a.example", "https://a.example@b.example", "a.example:port", "http://["]
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(SiteError, match="not a site's address"):
        site_address(typed)


def test_the_token_is_kept_private_even_over_a_readable_file(site):
    login_file().chmod(0o644)
    result = hegemon("login", site.url, "--token", "other")
    assert stat.S_IMODE(login_file().stat().st_mode) == 0o600
    assert site.asked == [("/me", "Bearer secret"), ("/me", "Bearer other")]
    assert "as ../\\x1b[2J." in result.stdout


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        ((401, {"detail": "Unauthorized"}), "does not accept this token"),
        ((429, {"detail": HOSTILE}), "../\\x1b[2J"),
        ((502, "<html>"), "answered 502 Bad Gateway"),
        ((404, "<html>"), "does not answer as a Hegemon site does"),
        ("<html>", "does not answer as a Hegemon site does"),
        ('{"a":' + "[" * 100_000, "does not answer as a Hegemon site does"),
    ],
    ids=range(6),
)
def test_a_failed_login_says_why_and_keeps_the_one_before(site, answer, complaint):
    site.answers["/me"] = answer
    result = hegemon("login", site.url, "--token", "other")
    assert (result.exit_code, json.loads(login_file().read_text())["token"]) == (1, "secret")
    assert complaint in result.stderr


def test_a_read_waits_out_the_rate_limit(site):
    site.answers["/me"] = [(429, {"detail": "Too fast."}), {"username": "owner"}]
    assert "as owner." in hegemon("login", site.url, "--token", "secret").stdout


def test_a_redirect_is_reported_and_not_followed(site, serve):
    elsewhere = serve()
    site.answers["/me"] = (302, f"{elsewhere.url}/api/v1/me")
    assert f"redirects to {elsewhere.url}." in hegemon("login", site.url, input="secret").stderr
    assert not elsewhere.asked


def test_the_environment_overrides_but_never_borrows_another_sites_token(site, serve, monkeypatch):
    elsewhere = serve()
    monkeypatch.setenv("HEGEMON_URL", elsewhere.url)
    assert "Set HEGEMON_TOKEN too" in hegemon("fetch").stderr
    monkeypatch.setenv("HEGEMON_TOKEN", "other")
    hegemon("fetch")
    assert [token for _, token in elsewhere.asked] == ["Bearer other"]


def test_without_a_sound_login_the_cure_is_named(serve):
    assert "You are not logged in" in hegemon("fetch").stderr
    assert "That is not a token" in hegemon("login", serve().url, "--token", "a\nb").stderr
    login_file().parent.mkdir(parents=True)
    login_file().write_text("[]")
    assert "Run `hegemon login URL` again" in hegemon("fetch").stderr


def test_fetch_pages_on_its_own_site_and_skips_what_it_has(site, serve, tmp_path):
    elsewhere = serve()
    seats = [{"seat": 0, "bot_id": 8}, {"seat": 1, "bot_id": 7}]
    replay = json.loads(LINES[0])["replay"]
    link = f"{elsewhere.url}/api/v1/games?bot=7&page=2"
    site.answers |= {
        "/bots?mine=true": {"items": [{"id": 7, "name": HOSTILE}], "next": None},
        "/games?bot=7": {"items": [{"id": 2, "seats": seats}], "next": link},
        "/games?bot=7&page=2": {"items": [{"id": 1, "seats": seats}], "next": link},
        "/games/1/replay": replay,
        "/games/2/replay": replay,
        "/games/1/logs/1": "",
        "/games/2/logs/1": HOSTILE,
    }
    assert hegemon("fetch").stdout == "fetched has 2 games of ../\\x1b[2J, 2 new.\n"
    assert not elsewhere.asked
    assert sorted(path.name for path in (tmp_path / "fetched").iterdir()) == [
        *("game-1.json", "game-1.seat1.log", "game-2.json", "game-2.seat1.log")
    ]
    assert (tmp_path / "fetched/game-2.seat1.log").read_text() == "../\\x1b[2J"

    site.asked.clear()
    assert "0 new.\nThere are older ones" in hegemon("fetch", 7, "--limit", 1).stdout
    assert not [path for path, _ in site.asked if path.startswith("/games/")]

    site.answers["/games?bot=7"] = {"items": [{"id": "../x", "seats": []}]}
    assert "does not answer as a Hegemon site does" in hegemon("fetch").stderr


def test_fetch_goes_on_past_a_file_that_the_site_cannot_read(site, tmp_path):
    games = [{"id": number, "seats": []} for number in (2, 1)]
    site.answers |= {
        "/bots?mine=true": {"items": [{"id": 7, "name": "scout"}]},
        "/games?bot=7": {"items": games},
        "/games/2/replay": (503, {"detail": "Its file is damaged."}),
        "/games/1/replay": json.loads(LINES[0])["replay"],
    }
    result = hegemon("fetch")
    assert (result.exit_code, result.stdout) == (1, "fetched has 1 game of scout, 1 new.\n")
    assert "Skipped: Its file is damaged." in result.stderr
    assert [path.name for path in (tmp_path / "fetched").iterdir()] == ["game-1.json"]


@pytest.mark.parametrize("name", ["my_bot", "7", "MY_BOT", "my_bot/", "./my_bot", "my_bot/main.py"])
def test_fetch_takes_a_name_as_submit_does(site, name):
    mine = [{"id": 7, "name": "my_bot"}, {"id": 8, "name": "other"}]
    site.answers["/bots?mine=true"] = {"items": mine, "next": None}
    for asked in (name, name.partition("/")[2]):
        site.answers[f"/bots?{urlencode({'name': asked})}"] = {"items": []}
    site.answers["/games?bot=7"] = {"items": [], "next": None}
    assert "0 games of my_bot" in hegemon("fetch", name).stdout


def test_fetch_tells_others_bots_of_one_name_apart_by_their_owners(site):
    theirs = [
        {"id": 8, "name": "scout", "owner": "Ada"},
        {"id": 9, "name": "scout", "owner": "ben"},
    ]
    site.answers |= {
        "/bots?mine=true": {"items": []},
        "/bots?name=scout": {"items": theirs},
        "/bots?name=nobody": {"items": []},
        "/bots/8": theirs[0],
        "/games?bot=8": {"items": []},
    }
    assert "Ada/scout (id 8), ben/scout (id 9)" in hegemon("fetch", "scout").stderr
    assert "no bot called nobody" in hegemon("fetch", "nobody").stderr
    for name in ("ada/scout", "8", f"{site.url}/bots/8/games/"):
        assert "0 games of scout" in hegemon("fetch", name).stdout


@pytest.mark.parametrize(("entry", "is_warned"), [("scout v1", True), ("scout v2", False)])
def test_submit_says_when_another_version_is_graded(site, tmp_path, entry, is_warned):
    bot = {"id": 1, "name": "scout", "url": "", "latest_version": {"number": 2, "status": "passed"}}
    site.answers |= {"/bots": bot, "/bots/1": bot | {"entry": entry}}
    result = hegemon("submit", write_bot(tmp_path), "--contest", "course")
    assert result.exit_code == 0
    assert (f"entry is {entry}, so this version is not graded" in result.stderr) == is_warned


def test_a_sites_report_cannot_steer_the_terminal(site, tmp_path):
    texts = dict.fromkeys(["reason", "summary", "cure", "log"], HOSTILE)
    version = {"number": 1, "status": "failed", "report": {**texts, "legal": [HOSTILE], "new": 1}}
    site.answers["/bots"] = {"id": 1, "name": HOSTILE, "url": HOSTILE, "latest_version": version}
    result = hegemon("submit", write_bot(tmp_path))
    assert result.exit_code == 1
    assert result.output.count("../\\x1b[2J") == 6
