"""Both ways to install give a whole `hegemon`, in a new environment outside the checkout."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from tests.sandbox.back_ends import require_docker
from tests.site import Site

ROOT = Path(__file__).parents[1]

pytestmark = [pytest.mark.services, pytest.mark.timeout(900)]


def pip(python, *arguments):
    environment = os.environ | {"PIP_CONSTRAINT": str(ROOT / "constraints.txt")}
    command = [sys.executable, "-m", "pip", "--python", python, "--quiet", *map(str, arguments)]
    subprocess.run(command, env=environment, check=True)


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    return folder / "bin/python"


@pytest.fixture(params=["wheel", "git"])
def installed(request, python, tmp_path):
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        pip(python, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        [source] = tmp_path.glob("*.whl")
    elif not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    pip(python, "install", "--no-compile", source)
    yield python.with_name("hegemon")
    pip(python, "uninstall", "--yes", "hegemon")


def test_an_installed_hegemon_plays_in_docker_and_serves_a_site(installed, tmp_path):
    require_docker()
    with Site(tmp_path / "site", command=[installed], SANDBOX="docker") as site:
        site.run("new", "my_bot")
        played = site.run("play", "my_bot", "house:master", "--replays", "games", "--json")
        assert [bot["forfeits"] for bot in json.loads(played.stdout)["bots"]] == [0, 0]
        site.run("view", "games/0001.json", "--out", "game.html")

        site.serve("--demo")
        author = site.add_user("author")
        bot = author.upload("my_bot", (site.folder / "my_bot/main.py").read_text())
        author.wait_for_rating(bot["id"])
        assert site.containers()

        game = author.get(f"/games?bot={bot['id']}")["items"][0]
        for page in ("/", "/rules/", "/first-bot/", f"/games/{game['id']}/", "/api/v1/docs"):
            reply = requests.get(site.url + page, timeout=60)
            assert reply.ok, page
            for path in set(re.findall(r'"(/(?:static|download|manual)/[^"#]*)', reply.text)):
                assert requests.get(site.url + path, timeout=60).ok, path
