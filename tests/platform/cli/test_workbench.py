"""Openings, parameters, `tune` and `compare --require`, through the commands."""

import json
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.bots import source
from tests.games import HARVEST, HEAP, NIM, NIM_TEXT, write_game

from .commands import hegemon

# With `skill` at 7 it plays the heap perfectly. The further from 7, the more often it errs.
HEAP_BOT = source(
    start="skill = message['parameters']['skill']; say(ready=True)",
    decide="""
    stones = message["view"]["stones"]
    errs = (stones * 7 + id * 3) % 6 < abs(skill - 7)
    say(id=id, action=1 if errs else stones % 4 or 1)
    """,
)
PICKER = """
from hegemon_kit import run

def choose(decision):
    one, other = decision.view["crops"]
    return int(other * decision.parameters["weight"] > one)

run(choose)
"""


@pytest.fixture(autouse=True)
def bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def bot(name, code, parameters):
        Path(name).mkdir()
        Path(name, "main.py").write_text(code)
        Path(name, "hegemon.toml").write_text(f"[parameters]\n{parameters}")

    bot("heap", HEAP_BOT, "skill = {value = 1, min = 0, max = 9}")
    return bot


def on_heap(*words):
    return hegemon(*words, "--game", HEAP, "--seed", 1, "--jobs", 1)


@pytest.mark.parametrize(
    ("new", "old", "flags", "exit_code"),
    [
        (7, 1, ["--require", "better"], 0),
        (1, 7, [], 0),
        (1, 7, ["--require", "not-worse"], 1),
        (7, 7, ["--require", "not-worse", "--max-games", 6], 1),
        (7, 7, ["--require", "better", "--max-games", 6], 1),
        (7, 1, ["--require", "better", "--openings", 0], 1),
    ],
)
def test_the_gate_opens_only_for_what_is_shown(new, old, flags, exit_code):
    result = on_heap("compare", f"heap@skill={new}", f"heap@skill={old}", *flags)
    assert result.exit_code == exit_code, result.output


def test_an_unchanged_bot_is_shown_to_be_no_worse():
    bots = "house:random", "house:random", "--game", "connect_four", "--seed", 1
    assert hegemon("compare", *bots, "--require", "not-worse").exit_code == 0


def test_a_tournament_of_values_verifies_until_an_opening_is_changed():
    flags = "tournament", "heap@skill=1..7:3", "--out", "out", "--deals", 3
    assert re.search(r"1 +heap@skill=7", on_heap(*flags).stdout)
    assert hegemon("verify", "out/archive.zip", "--game", HEAP).exit_code == 0
    assert "began with --openings 4" in on_heap(*flags, "--openings", 0).stderr

    zipfile.ZipFile("out/archive.zip").extractall("unpacked")
    path = Path("unpacked/replays/000001-0.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"opening": 0}))
    assert "its opening is not the one" in hegemon("verify", "unpacked", "--game", HEAP).output


def test_a_tournament_from_a_book_verifies_without_the_books_files():
    on_heap("play", "heap", "heap", "--games", 6, "--openings", 2, "--replays", "book")
    on_heap("tournament", "heap@skill=7", "heap", "--out", "out", "--openings", "book")
    Path("book").rename("gone")
    assert hegemon("verify", "out/archive.zip", "--game", HEAP).exit_code == 0
    assert json.loads(Path("out/replays/000001-0.json").read_text())["opening"] == 2


def test_a_referees_game_refuses_openings_and_its_text_bots_get_their_parameters(bot):
    refusal = hegemon("compare", "heap", "heap", "--game", NIM, "--openings", 2)
    assert (refusal.exit_code, "referee program" in refusal.stderr) == (2, True)
    code = "import os\ninput()\nwhile input(): print(os.environ['PARAMETER_take'], flush=True)"
    bot("text", code, "take = 1")
    played = hegemon("play", "text@take=4", "text", "--game", NIM_TEXT, "--json")
    assert [line["forfeits"] for line in json.loads(played.stdout)["bots"]] == [1, 0]


def test_tune_proves_a_gain_and_goes_on_from_where_it_stopped():
    pytest.importorskip("optuna")
    first = json.loads(on_heap("tune", "heap", "--games", 40, "--json").stdout)
    [journal] = Path("heap.tuning").glob("*.jsonl")
    kept = journal.read_text()
    journal.write_text(kept + '\n{"seed": 1, "val')

    result = on_heap("tune", "heap", "--games", 100)
    assert (first["search_games"], "Going on after 40 games" in result.stderr) == (40, True)
    assert journal.read_text().startswith(kept)
    [best] = re.findall(r"Better: heap@skill=([3-9]) is better than heap", result.stdout)
    assert f"skill = {{value = {best}, min = 0, max = 9}}" in result.stdout
    assert f"skill: was 1, best {best}" in "".join(
        ElementTree.parse("heap.tuning/effects.svg").getroot().itertext()
    )


@pytest.mark.parametrize("is_lower_better", [False, True])
def test_tune_works_for_scores(bot, tmp_path, is_lower_better):
    pytest.importorskip("optuna")
    lower = "lower_is_better, worst_score = True, 2000" * is_lower_better
    game = write_game(tmp_path / "game", HARVEST, lower=lower)
    old = 1 if is_lower_better else 0.02
    bot("picker", PICKER, f"weight = {{value = {old}, min = 0.02, max = 3, log = true}}")
    flags = "--game", game, "--games", 60, "--seed", 1, "--json"
    found = json.loads(hegemon("tune", "picker", *flags).stdout)
    assert (found["verdict"], found["search_games"] <= 60) == ("better", True)
    assert (found["parameters"]["weight"] < 0.25) == is_lower_better


def test_tune_reports_no_gain_from_a_parameter_that_does_nothing(bot):
    pytest.importorskip("optuna")
    code = source(
        before="import random", decide="say(id=id, action=random.Random(id).choice(legal))"
    )
    bot("idle", code, "unused = {value = 0.5, min = 0, max = 1}")
    printed = on_heap("tune", "idle", "--games", 16, "--max-games", 12).stdout
    assert "keep the old values" in printed
    assert "[parameters]" not in printed


def test_tune_stops_at_once_where_it_can_find_nothing(bot):
    pytest.importorskip("optuna")
    bot("fixed", HEAP_BOT, "skill = 3")
    assert "no parameter with a min and a max" in on_heap("tune", "fixed").stderr
    bot("broken", HEAP_BOT, "other = true")
    assert "forfeits with its old values" in on_heap("tune", "broken").stderr
    assert "outside it" in on_heap("tune", "heap", "--out", "heap/trials").stderr
