"""`hegemon view`."""

import gzip
import json
import re
import subprocess
import sys
from base64 import b64decode
from pathlib import Path

import pytest

from arena.players.logs import Passage
from arena.replays.files import ReplayFolder
from tests.platform.cli.commands import hegemon

from .games import HOSTILE, played


@pytest.fixture(autouse=True)
def opened(monkeypatch, tmp_path):
    """The addresses that a browser was asked to open."""
    addresses = []
    monkeypatch.setattr("webbrowser.open", lambda address: not addresses.append(address))
    monkeypatch.setenv("HOME", str(tmp_path))
    return addresses


@pytest.fixture
def replay(tmp_path):
    ReplayFolder(tmp_path).save(1, played(names=[HOSTILE, "Ben"]), [[Passage(0, "my plan")], []])
    return tmp_path / "0001.json"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "game.html"


def first_log(page):
    data = re.search(r'id="viewer-data">(.*?)</script>', page.read_text(encoding="utf-8"))[1]
    data = json.loads(data)
    logs = json.loads(gzip.decompress(b64decode(data["contents"][data["parts"]["logs/0"]])))
    return logs["0"]["log"].get("0")


def test_logs_beside_the_replay_go_into_the_page_with_a_warning(replay, out, opened):
    result = hegemon("view", replay, "--out", out)
    assert (result.exit_code, opened) == (0, [])
    assert first_log(out) == "my plan"
    assert "private logs (seat 0)" in result.stderr
    assert "This file holds private logs" in out.read_text(encoding="utf-8")


def test_logs_can_be_left_out(replay, out):
    assert hegemon("view", replay, "--out", out, "--no-logs").stderr == ""
    assert first_log(out) is None
    assert "private logs" not in out.read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_saved_again_on_windows_reads_the_same(replay, out, encoding):
    text = "--- move 0 ---\r\n軍事\r\nfirst\r\n--- end ---\r\nbye"
    replay.with_name("0001.seat0.log").write_bytes(text.encode(encoding))
    hegemon("view", replay, "--out", out)
    assert first_log(out) == "軍事\nfirst"


def test_a_gzipped_replay_finds_its_logs_too(replay, out):
    packed = replay.with_name("0001.json.gz")
    packed.write_bytes(gzip.compress(replay.read_bytes()))
    hegemon("view", packed, "--out", out)
    assert first_log(out) == "my plan"


def test_without_out_a_browser_opens_a_file_that_only_this_user_can_read(replay, opened):
    page = Path(hegemon("view", replay).stdout.removeprefix("Wrote ").strip())
    assert opened == [page.as_uri()]
    assert page.stat().st_mode & 0o077 == 0
    assert first_log(page) == "my plan"


def test_only_a_page_is_ever_overwritten(replay):
    before = replay.read_bytes()
    other, page = replay.with_name("0002.json"), replay.with_name("page")
    other.write_bytes(before)
    for precious in (replay, other):
        result = hegemon("view", replay, "--out", precious)
        assert (result.exit_code, precious.read_bytes()) == (2, before)
        assert "is not a web page" in result.stderr
    assert [hegemon("view", replay, "--out", page).exit_code for _ in range(2)] == [0, 0]


def test_a_broken_replay_is_named_and_nothing_is_written(replay, out):
    replay.write_text("{")
    result = hegemon("view", replay, "--out", out)
    assert (result.exit_code, out.exists()) == (1, False)
    assert "0001.json: this is not JSON" in result.stderr


def test_a_missing_folder_is_named(replay, tmp_path):
    result = hegemon("view", replay, "--out", tmp_path / "nowhere" / "game.html")
    assert result.exit_code == 1
    assert re.search("nowhere.*No such file", result.stderr)


def test_the_command_does_not_load_django():
    check = "import sys, hegemon.cli.view; sys.exit('django' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_a_replay_with_a_pages_name_is_not_overwritten_either(replay):
    replay = replay.rename(replay.with_suffix(".html"))
    before = replay.read_bytes()
    assert (hegemon("view", replay, "--out", replay).exit_code, replay.read_bytes()) == (2, before)


def test_the_page_lies_where_a_browser_from_a_snap_can_read_it_and_is_kept_once(replay, tmp_path):
    hegemon("view", replay)
    hegemon("view", replay)
    [page] = tmp_path.rglob("*.html")
    assert page.parent == tmp_path / "hegemon-views"


def test_in_wsl_windows_opens_the_page_by_its_own_name_for_it(
    replay, tmp_path, monkeypatch, opened
):
    programs = {"wslpath": 'echo "W:$2"', "explorer.exe": 'echo "$1" > "$HOME/asked"; exit 1'}
    for name, script in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    result = hegemon("view", replay, "--no-logs")
    assert (tmp_path / "asked").read_text() == result.stdout.replace("Wrote ", "W:")
    assert (opened, result.stderr) == ([], "")
