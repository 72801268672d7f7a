"""Follows docs/games.md to the letter."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from hegemon_kit.bases import _PLATFORM_METHODS
from hegemon_kit.drawing import Picture

GUIDE = (Path(__file__).parents[1] / "docs/games.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)


def as_script():
    """The guide's commands, with the files that a reader would write along the way."""
    steps = []
    for language, text in BLOCKS:
        if language == "python" and text.startswith("# "):  # a whole file, with its name
            steps.append(f"printf %s {shlex.quote(text)} > {text.split()[1]}")
        elif language == "sh":
            text = re.sub(r"^hegemon serve.*", r"\g<0> --help", text, flags=re.M)  # it never ends
            steps.append(re.sub(r"^hegemon play human.*", r"\g<0> < <(yes 1)", text, flags=re.M))
    return "\n".join(steps)


@pytest.mark.services
def test_the_guide_leads_from_nothing_to_a_game_that_bots_play(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    run = subprocess.run(
        ["bash", "-ec", as_script()],
        cwd=tmp_path,
        env=os.environ | {"PATH": path, "BROWSER": "true", "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stdout[-3000:] + run.stderr[-3000:]
    assert "No fault found." in run.stdout
    assert "auction-4p" in run.stdout
    assert "house:greedy bids" in run.stdout
    replays = [replay.read_text() for replay in tmp_path.glob("games/*.json")]
    assert ['"forfeits":[]' in replay for replay in replays] == [True] * 10


def test_the_reference_has_every_drawing_helper_and_reserved_name():
    for name in {*vars(Picture), *_PLATFORM_METHODS}:
        assert name.startswith("_") or re.search(rf"[`.]{name}[`(]", GUIDE), name
