"""Follows docs/authors.md to the letter: a new environment, the site's wheel, a real ladder."""

import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from hegemon.web.pages import manual
from hegemon.web.pages.examples import Examples
from tests.site import Site

ROOT = Path(__file__).parents[1]
GUIDE = manual.pages()["authors"].text("https://hegemon.example", Examples())
BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)

EDIT = """
import pathlib, re, sys
path = pathlib.Path("my_bot/main.py")
path.write_text(re.sub(r".*# Start here.*\\n", lambda _: sys.argv[1], path.read_text()))
"""


def as_script(url, token):
    """The guide's commands, with what a reader would type and edit along the way."""
    steps = []
    for language, text in BLOCKS:
        if language == "python":
            steps.append(shlex.join(["python3", "-c", EDIT, textwrap.indent(text, "    ")]))
        elif language == "sh":
            steps.append(text.replace("https://hegemon.example", url))
    script = "\n".join(steps)
    script = re.sub(r"^hegemon play human.*", r"\g<0> < <(yes 1)", script, flags=re.MULTILINE)
    return re.sub(r"^hegemon login.*", rf"\g<0> <<< {token}", script, flags=re.MULTILINE)


@pytest.mark.services
@pytest.mark.timeout(900)
def test_the_guide_leads_from_nothing_to_the_ladder(tmp_path):
    for folder in ("site", "author"):
        (tmp_path / folder).mkdir()
    python = Path(sys.executable).parent
    environment = os.environ | {
        "PATH": f"{python}{os.pathsep}{os.environ['PATH']}",
        "PIP_CONSTRAINT": str(ROOT / "constraints.txt"),
        "XDG_CONFIG_HOME": str(tmp_path / "config"),
        "BROWSER": "true",
        "HOME": str(tmp_path),
    }
    with Site(tmp_path / "site") as site:
        site.serve()
        author = site.add_user("author", "--staff")
        script = as_script(site.url, author.token) + "command -v hegemon\n"
        run = subprocess.run(
            ["bash", "-ec", script],
            cwd=tmp_path / "author",
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        assert run.returncode == 0, run.stdout[-3000:] + run.stderr[-3000:]
        [bot] = author.all("/bots?mine=true")
        assert author.wait_for_rating(bot["id"])["name"] == "my_bot"

    assert run.stdout.endswith("author/.venv/bin/hegemon\n")
    for language, text in BLOCKS:
        assert language != "text" or text in run.stdout
