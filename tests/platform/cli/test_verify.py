import gzip
import json
import zipfile

import pytest

from arena.replays import files
from tests.engine.test_replay import HEGEMONY, changed, reference

from .commands import hegemon

PLAIN = json.dumps(reference(HEGEMONY)).encode()
INDENTED = json.dumps(reference(HEGEMONY), indent=4).replace("\n", "\r\n")


def verify(tmp_path, content):
    (tmp_path / "game").write_bytes(content)
    return hegemon("verify", tmp_path / "game")


@pytest.mark.parametrize(
    "content",
    [PLAIN, gzip.compress(PLAIN), INDENTED.encode("utf-8-sig"), INDENTED.encode("utf-16")],
    ids=["plain", "gzipped", "saved by an editor", "saved by PowerShell"],
)
def test_a_true_replay_verifies(tmp_path, content):
    result = verify(tmp_path, content)
    assert result.exit_code == 0
    assert "OK, 178 moves, ended by hegemony, ranks [1, 2]" in result.stdout


BAD = {
    "move 5: seat": json.dumps(changed(HEGEMONY, ["moves", 5, "action"], "\x1b[2J")).encode(),
    "is empty": b"",
    "cut off: Input data was truncated": PLAIN[:-9],
    "gzip data is cut off": gzip.compress(PLAIN)[:-20],
    "not UTF-8": b'{"format": "\xff"}',
    "nest far deeper": b"[" * 100_000,
    "Integer value out of range": b"1" * 100_000,
    "over 512 MiB": gzip.compress(b" " * 9 * 2**20),
}


@pytest.mark.parametrize("complaint", BAD)
def test_a_bad_replay_exits_1_and_names_the_cause(tmp_path, complaint, monkeypatch):
    monkeypatch.setattr(files, "_MAX_BYTES", 8 * 2**20)
    result = verify(tmp_path, BAD[complaint])
    assert result.exit_code == 1
    assert complaint in result.stderr
    assert "\x1b" not in result.stderr


def test_every_replay_is_tried_even_after_a_failure(tmp_path):
    (tmp_path / "good").write_bytes(PLAIN)
    result = hegemon("verify", tmp_path / "missing", tmp_path / "good")
    assert result.exit_code == 1
    assert "missing: cannot be read" in result.stderr
    assert "good: OK" in result.stdout


def test_logs_are_passed_over_among_replays_and_named_when_alone(tmp_path):
    (tmp_path / "0001.json").write_bytes(PLAIN)
    (tmp_path / "0001.seat0.log").touch()
    assert hegemon("verify", *tmp_path.iterdir()).exit_code == 0
    assert "is a bot's log" in hegemon("verify", tmp_path / "0001.seat0.log").stderr


@pytest.mark.parametrize("command", ["verify", "show", "view"])
def test_a_zip_of_games_is_to_be_unpacked(tmp_path, command):
    with zipfile.ZipFile(tmp_path / "losses.zip", "w") as archive:
        archive.writestr("game-1.json", PLAIN)
    result = hegemon(command, tmp_path / "losses.zip")
    assert result.exit_code == 1
    assert "unpack it" in result.stderr
