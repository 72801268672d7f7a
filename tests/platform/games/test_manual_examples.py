"""A site without CIV has a manual about its own game, whose examples work."""

import html
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import call_command
from django.db import connection

from arena.rules.publishing import files_to_download
from hegemon.operations.hosting import add_game
from hegemon.web.pages import manual
from hegemon.web.pages.examples import examples_for
from hegemon_kit.games import GAMES
from tests.games import NIM, TUG, write_game
from tests.platform.pages.reading import Html
from tests.test_learning_guide import as_script

ABOUT_CIV = re.compile(r"(?i)\bciv\b|holy_book|tactician|house:greedy|house:master")
NEEDS_A_SITE_OR_A_BROWSER = re.compile(r"hegemon (login|submit|fetch|game fetch|view)|--browser")
PLAYER = "from hegemon_kit import run\nchoose = lambda d: d.legal[0]\n"
PLAYER += "if __name__ == '__main__':\n    run(choose)\n"


@pytest.fixture
def site_with_only(db):
    connection.check_constraints()  # PostgreSQL empties no table while checks are pending
    call_command("flush", interactive=False)
    return lambda game: add_game(game).version


@pytest.fixture
def heap_for_three(tmp_path):
    """Only its second house bot may be downloaded."""
    declared = "table_sizes, public_files = (3,), ('bots/open.py',)"
    game = write_game(tmp_path / "heap", declared=declared)
    Path(game, "bots").mkdir()
    for name in ("closed", "open"):
        Path(game, f"bots/{name}.py").write_text(PLAYER)
    return game


def follow(version, pages, folder):
    """Runs the pages' commands, with fewer games."""
    texts = [manual.pages()[name].text("", examples_for(version)) for name in pages]
    text = "".join(texts).partition("## The dataset")[0]
    lines = as_script(re.sub(r"(?s)```sh\npython3 -m venv.*?```", "", text)).splitlines()
    script = "\n".join(line for line in lines if not NEEDS_A_SITE_OR_A_BROWSER.search(line))
    script = re.sub(r"--games \d+", "--games 2", script).replace("STEPS = 20000", "STEPS = 10")
    script = re.sub(r"(?m)^hegemon compare.*", r"\g<0> --max-games 6", script)
    script = re.sub(
        r"(?m)^hegemon play human.*", r'\g<0> < <(yes "$(seq 0 7)" | head -400)', script
    )
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "HEGEMON_SANDBOX": "local"}
    run = subprocess.run(
        ["bash", "-exc", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr[-2000:]
    return run.stderr


def test_with_connect_four_alone_no_guide_teaches_civ(site_with_only, client):
    site_with_only("connect_four")
    listed = [link for link in Html(client.get("/manual/")).links if re.match("/manual/.", link)]
    texts = {link.split("/")[2]: Html(client.get(link)).text for link in listed}
    assert not texts.keys() & {"house", "native", "python", "engines", "openspiel"}
    for name in ("authors", "kit", "learning", "playing", "organisers", "bundles", "glossary"):
        assert not ABOUT_CIV.findall(texts[name]), name
    assert not [name for name, text in texts.items() if re.search("<!-- (only|end)", text)]
    assert "hegemon new my_bot --game connect_four" in texts["authors"]
    assert "hegemon game fetch" not in texts["authors"]
    assert "hegemon play house:minimax house:blocker" in texts["learning"]
    assert "--ladders connect_four-2p" in texts["learning"]
    assert client.get("/manual/native/").status_code == 200


def test_a_folders_examples_fill_its_table_with_a_public_bot(
    site_with_only, heap_for_three, client
):
    site_with_only(heap_for_three)
    guide = Html(client.get("/manual/authors/")).text
    assert "hegemon game fetch heap --version 1 --site http://" in guide
    assert "hegemon view games/0001.json --game heap-v1" in guide
    for text in (guide, Html(client.get("/first-bot/")).text):
        assert "hegemon play my_bot house:open house:open --games 20" in text


def test_a_solo_games_examples_name_no_opponent(site_with_only):
    examples = examples_for(site_with_only("constellation"))
    guide, kit = (manual.pages()[name].text("", examples) for name in ("authors", "kit"))
    assert "hegemon play my_bot --games 20\n" in guide
    assert "hegemon play human --game constellation\n" in guide
    assert 'play_game([choose], seed=1, game="constellation")' in kit


def test_the_manual_opens_when_the_games_files_are_lost(site_with_only, heap_for_three, client):
    version = site_with_only(heap_for_three)
    type(version).objects.update(digest="0" * 64, file="games/lost.zip")
    assert "hegemon backup" in Html(client.get("/manual/operators/")).text


@pytest.mark.services
def test_connect_fours_examples_work(site_with_only, tmp_path):
    ran = follow(site_with_only("connect_four"), ["authors", "learning"], tmp_path)
    assert "+ hegemon compare learner house:blocker" in ran


@pytest.mark.services
def test_a_folders_examples_work(site_with_only, heap_for_three, tmp_path, monkeypatch):
    version = site_with_only(heap_for_three)
    for name, path in files_to_download(version.source).items():
        (copy := tmp_path / version.folder_name / name).parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(path.read_bytes())
    ran = follow(version, ["authors", "reviews"], tmp_path)
    assert "+ hegemon review games --bot my_bot --game heap-v1" in ran

    monkeypatch.chdir(tmp_path)
    kit = manual.pages()["kit"].text("", examples_for(version))
    exec("".join(re.findall(r"(?s)```python\n(.*?)```", kit)), names := {"__name__": "kit"})
    assert len(names["game"].result.ranks) == 3


@pytest.mark.services
@pytest.mark.parametrize(
    "game", [*GAMES, "openspiel:chess", "openspiel:euchre", "gymnasium:CartPole-v1", TUG, NIM]
)
def test_the_commands_on_write_a_bot_work_as_printed(site_with_only, client, tmp_path, game):
    version = site_with_only(game)
    for name, path in files_to_download(version.source).items() if version.file else ():
        (copy := tmp_path / version.folder_name / name).parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(path.read_bytes())
    blocks = re.findall(
        r'(?s)<code id="(\w+)-commands">(.*?)</code>', client.get("/first-bot/").text
    )
    commands = {name: html.unescape(re.sub("<.*?>", "", text)) for name, text in blocks}
    library = {"openspiel": "open_spiel", "gymnasium": "gymnasium"}.get(game.partition(":")[0], "")
    assert library in commands["install"].partition(".whl")[2]

    script = f"{commands['play']}\n{commands['compare']}".replace("--games 20", "--games 2")
    script = re.sub(r"(?m)^hegemon compare.*", r"\g<0> --max-games 4", script)
    script = re.sub(r"(?m)^hegemon view.*", r"\g<0> --out game.html", script)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    run = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True
    )
    assert run.returncode == 0, run.stderr[-2000:]
    assert (tmp_path / "game.html").exists()
