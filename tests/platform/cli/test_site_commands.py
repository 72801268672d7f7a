"""login, submit and fetch, against a real site."""

import subprocess

import pytest

from tests.bots import ANSWER, write_bot
from tests.site import Site
from tests.waiting import wait_until

from .commands import hegemon

pytestmark = pytest.mark.services


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        site.serve()
        yield site.add_user("owner", "--staff")


@pytest.fixture(autouse=True)
def logged_in(owner, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.chdir(tmp_path)
    assert "as owner." in hegemon("login", owner.site.url, input=owner.token).stdout


def test_a_new_accounts_link_leads_to_the_site_as_it_is_served(owner, tmp_path):
    added = owner.site.run("user", "add", "second")
    assert f"\n{owner.site.url}/" in added.stdout
    assert "No site" not in added.stderr
    astray = owner.site.run("user", "add", "third", "--data", str(tmp_path / "new"))
    assert "No site has been served from" in astray.stderr


def test_a_wrong_token_and_a_wrong_address_are_told_apart(owner):
    url = owner.site.url
    assert "does not accept this token" in hegemon("login", url, "--token", "wrong").stderr
    assert "not answer as a Hegemon" in hegemon("login", f"{url}/x", input=owner.token).stderr


def test_a_failed_upload_gets_the_report_that_check_gives(tmp_path):
    bot = write_bot(tmp_path, "cheat", decide="say(id=id, action='win')")
    result = hegemon("submit", bot)
    assert result.exit_code == 1
    assert "Failed (illegal)" in result.stdout
    assert result.stdout == hegemon("check", bot).stdout


def test_a_refusal_is_passed_on(tmp_path):
    result = hegemon("submit", write_bot(tmp_path), "--name", "house:mine")
    assert result.exit_code == 1
    assert "Only house bots have names" in result.stderr


def test_a_bots_losses_come_home_with_its_logs_and_can_be_rerun(owner, tmp_path):
    bot = write_bot(tmp_path, "初号機", decide=f"print('thinking')\n{ANSWER}")
    assert "Passed: 初号機, version 1." in hegemon("submit", bot).stdout
    [bot_id] = [mine["id"] for mine in owner.all("/bots?mine=true") if mine["name"] == "初号機"]
    wait_until(lambda: owner.all(f"/games?bot={bot_id}&lost=true"), 240)

    assert "1 loss of 初号機, 1 new." in hegemon("fetch", "初号機", "--losses", "--limit", 1).stdout
    [replay] = (tmp_path / "fetched").glob("*.json")
    game = owner.get(f"/games/{replay.stem.removeprefix('game-')}")
    [seat] = [seat for seat in game["seats"] if seat["bot_id"] == bot_id]
    [log] = (tmp_path / "fetched").glob("*.log")
    assert seat["rank"] > 1
    assert log.name == f"{replay.stem}.seat{seat['seat']}.log"
    assert "thinking" in log.read_text()
    assert "The same as the replay" in hegemon("rerun", replay, bot).stdout

    rival = next(seat for seat in game["seats"] if seat["bot_id"] != bot_id)
    name = owner.get(f"/bots/{rival['bot_id']}")["name"]
    hegemon("fetch", name.upper(), "--limit", 1, "--out", "theirs")
    assert [path.suffix for path in (tmp_path / "theirs").iterdir()] == [".json"]
    assert "from 1 game" in hegemon("dataset", "theirs", "--bot", name, "--out", "a.npz").stdout


def test_an_upload_keeps_its_commit_its_note_and_its_values(owner, tmp_path):
    def git(*words):
        identity = "-c", "user.name=Author", "-c", "user.email=author@example.org"
        return subprocess.check_output(["git", *identity, *words], text=True).strip()

    def submitted(*words):
        result = hegemon("submit", *words)
        [bot] = owner.all("/bots?mine=true&name=tracked")
        return result.exit_code, owner.get(f"/bots/{bot['id']}")["latest_version"]

    (folder := tmp_path / "tracked").mkdir()
    write_bot(folder, "main", start="say(ready=1 / message['parameters']['depth'])")
    (folder / "hegemon.toml").write_text("[parameters]\ndepth = 0")
    for words in ("init", "-q"), ("add", "tracked"), ("commit", "-qm", "First"):
        git(*words)
    exit_code, version = submitted("tracked", "--note", "First try")
    assert (exit_code, version["commit"]) == (1, commit := git("rev-parse", "HEAD"))
    assert version["note"] == "First try"
    exit_code, version = submitted("tracked@depth=2")
    assert (exit_code, version["commit"]) == (0, f"{commit}-dirty")
