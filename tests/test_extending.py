"""The two files that docs/architecture.md shows, put into a copy of Hegemon and played."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", PAGE, re.DOTALL))
TAKES_TWO = """\
import sys
for line in sys.stdin:
    print("ok" if line == "hello\\n" else line.split()[:2][-1], flush=True)
"""


@pytest.fixture(scope="module")
def hegemon(tmp_path_factory):
    copy = tmp_path_factory.mktemp("copy")
    for package in ("arena", "engine", "hegemon_kit"):
        shutil.copytree(ROOT / package, copy / package)
    assert list(FILES) == ["engine/nim.py", "arena/players/engines/plain.py"]
    for path, code in FILES.items():
        (copy / path).write_text(code)

    def hegemon(*arguments):
        command = [sys.executable, "-P", "-m", "hegemon", *map(str, arguments)]
        environment = os.environ | {"PYTHONPATH": str(copy)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return hegemon


def test_new_rules_are_listed_checked_and_searched(hegemon):
    assert "nim:21" in hegemon("game", "list")
    assert "No fault found" in hegemon("game", "check", "nim:21", "--games", 2)
    played = hegemon("play", "house:mcts", "house:random", "--game=nim:6", "--games=2", "--json")
    assert [bot["forfeits"] for bot in json.loads(played)["bots"]] == [0, 0]


def test_a_new_player_plays_them_and_its_replay_verifies(hegemon, tmp_path):
    (tmp_path / "main.py").write_text(TAKES_TWO)
    (tmp_path / "hegemon.toml").write_text('protocol = "plain"')
    games = tmp_path.with_name("games")
    hegemon("play", tmp_path, "house:random", "--game=nim:21", "--games=1", "--replays", games)
    replay = json.loads((games / "0001.json").read_text())
    assert (replay["forfeits"], replay["moves"][0]["action"]) == ([], 2)
    assert "OK" in hegemon("verify", games / "0001.json")
