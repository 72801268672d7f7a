"""Follows docs/learning.md, with fewer games and a shorter training."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.site import ROOT, Site

GUIDE = (ROOT / "docs/learning.md").read_text(encoding="utf-8")
EXAMPLE, _, REST = GUIDE.partition("## The dataset")
GYMNASIUM, PETTINGZOO = re.findall(r"```python\n(.*?)```", REST, re.DOTALL)


def as_script(text):
    blocks = re.findall(r"(?:Save this as `(.*?)`[^`]*)?```\w+\n(.*?)```", text, re.DOTALL)
    return "".join(f"cat > {name} <<'END'\n{code}END\n" if name else code for name, code in blocks)


@pytest.mark.services
@pytest.mark.timeout(900)
def test_games_become_a_bot_that_beats_greedy_and_is_uploaded(tmp_path):
    script = as_script(EXAMPLE).replace("--games 1000", "--games 200 --seed 1")
    script = script.replace("STEPS = 20000", "STEPS = 5000")
    with Site(tmp_path / "site") as site:
        site.serve()
        environment = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "HEGEMON_URL": site.url,
            "HEGEMON_TOKEN": site.add_user("author").token,
            "OPENBLAS_NUM_THREADS": "1",
        }
        run = subprocess.run(
            ["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Better: learner is better than house:greedy." in run.stdout
    assert "Passed: learner, version 1." in run.stdout


def test_the_gymnasium_loop_plays_a_whole_game():
    exec(GYMNASIUM, example := {})
    assert len(example["info"]["ranks"]) == 2


def test_the_pettingzoo_loop_plays_a_whole_game():
    pytest.importorskip("pettingzoo", reason="PettingZoo needs Python 3.14 or older")
    exec(PETTINGZOO, example := {})
    assert example["table"].unwrapped.game.result is not None
