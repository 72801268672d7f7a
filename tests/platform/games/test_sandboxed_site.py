"""A real site, whose web process and scheduler never run a Python folder."""

import io
import json
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.games import HEAP, NIM, TUG, write_game
from tests.site import Browser, Site
from tests.waiting import wait_until

PASSWORD = "a long enough password"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        site.serve()
        site.call("tests.platform.games.test_sandboxed_site.add_staff")
        yield site


def add_staff():
    from hegemon.accounts.models import User

    User.objects.create_superuser("staff", password=PASSWORD)


@pytest.fixture
def staff(site):
    browser = Browser(site.url)
    browser.submit("/accounts/login/", login="staff", password=PASSWORD)
    return browser


def zipped(folder, inside="My Game/"):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for path in Path(folder).rglob("*.*"):
            archive.write(path, f"{inside}{path.relative_to(folder)}")
        archive.writestr("__MACOSX/._game.py", "junk")
    return {"file": ("game.zip", content.getvalue())}


def when_ready(browser, path):
    def ready():
        page = browser.visit(path)
        return None if "Refresh" in page.headers else [page]

    return wait_until(ready, seconds=180)[0]


def upload(staff, files):
    sent = staff.submit("/game-uploads/", files=files)
    path = sent.url.removeprefix(staff.url)
    return path, when_ready(staff, path).text


def sit_down(site, game):
    [bot] = site.query(f"SELECT id FROM bots_bot WHERE game_id='{game}' AND name='house:random'")
    browser = Browser(site.url)
    return browser, browser.submit(f"/bots/{bot}/play/", seat=0).url.removeprefix(site.url)


def move(browser, table, number, action):
    headers = {"X-CSRFToken": browser.cookies["csrftoken"], "Origin": browser.url}
    body = {"move": number, "action": action}
    return browser.post(f"{browser.url}{table}move/", json=body, headers=headers, timeout=60)


def test_staff_upload_a_game_see_its_check_and_open_it(site, staff):
    path, page = upload(staff, zipped(HEAP))
    assert "No fault found." in page
    assert json.loads(re.search(r'id="viewer-data"[^>]*>(.*?)</script>', page)[1])["contents"]
    assert Browser(site.url).visit("/game/heap/").status_code == 404

    staff.submit(path)
    assert "Added heap v1." in when_ready(staff, path).text
    assert all(staff.visit(f"/{page}?game=heap").ok for page in ("", "rules/", "play/"))
    browser, table = sit_down(site, "heap")
    assert "legal actions" in move(browser, table, 0, 9).json()["refusal"]
    assert move(browser, table, 0, 3).json()["move"] == 1
    wait_until(lambda: browser.visit(f"{table}state/").json()["turn"])


@pytest.mark.parametrize(
    ("change", "needs", "told"),
    [
        ("def play(self, seat, action): 1 / 0", "", "ZeroDivisionError"),
        ("import os; os._exit(1)", "", "exited with code 1"),
        ("pass", "left-pad", "An upload may use only these packages"),
        ("bot_packages = ('left-pad',)", "", "An upload may use only these packages"),
    ],
)
def test_an_upload_with_a_fault_cannot_be_opened(site, staff, tmp_path, change, needs, told):
    Path(write_game(tmp_path, change=change), "requirements.txt").write_text(needs)
    path, page = upload(staff, zipped(tmp_path, inside=""))
    assert told in page
    assert "/tmp/" not in page
    assert staff.submit("/game-uploads/", path).status_code == 400


def test_an_upload_may_have_a_referee_and_must_have_a_game(site, staff, tmp_path):
    assert "Open this game" in upload(staff, zipped(NIM))[1]
    (tmp_path / "notes.txt").write_text("no game")
    assert (
        "has no game.py or game.toml" in staff.submit("/game-uploads/", files=zipped(tmp_path)).text
    )


def test_a_game_that_hangs_or_exits_at_tables_harms_nothing(site, tmp_path):
    play = """\
def play(self, seat, action):
    if self.stones == 21 and action == 2: __import__('os')._exit(1)
    if self.stones == 21 and action == 3: __import__('re').match('(a*)*b', 'a' * 99)
    self.stones -= 1
    if not self.stones: self.finish([0] * self.players)"""
    game = write_game(tmp_path, name="name, perfect_information = 'rough', False", play=play)
    site.run("game", "add", game)
    site.run("game", "add", TUG)
    tables = [sit_down(site, "rough") for _ in range(3)]
    assert "cannot go on" in move(*tables[0], 0, 2).json()["stopped"]
    with ThreadPoolExecutor() as threads:
        hanging = [threads.submit(move, *table, 0, 3) for table in tables[1:]]
        browser, other = sit_down(site, "tug")
        assert when_ready(browser, other).ok
        assert browser.visit("/healthz?games").ok
        assert not all(each.done() for each in hanging)
    assert "it exited with code 1" in site.output
    assert not re.search(r"(worker|web server) \d (died|ended|exited)", site.output)


def test_with_no_sandbox_a_worker_adds_the_game(site, tmp_path):
    game = write_game(tmp_path / "game", name="name = 'far'")
    script = (
        "from hegemon.cli import _site_games, main; _site_games._has_sandbox = lambda: False; "
        f"main(['game', 'add', {game!r}, '--option', 'stones=7'])"
    )
    assert "Added far v1." in site.manage("shell", "-v0", "-c", script).stdout
    assert site.query("SELECT options FROM games_gameversion WHERE game_id='far'") == [
        '{"stones": 7}'
    ]
