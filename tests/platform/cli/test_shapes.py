"""The local commands in solo, cooperative and team games, and those where the margin counts."""

import csv
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from hegemon_kit import compare
from tests.bots import write_bot

from .commands import hegemon

GAMES = Path(__file__).parents[2] / "games"
FLAGS = ("--jobs", 1, "--move-ms", 2000, "--seed", 1)
LARGER = "message['view']['crops'].index(max(message['view']['crops']))"


def bot(folder, name, action):
    return write_bot(folder, name, decide=f"say(id=id, action={action})")


def run(command, game, *arguments):
    result = hegemon(command, "--game", GAMES / game, *arguments, *FLAGS)
    assert result.exit_code == 0, result.output
    return result


def answer(command, game, *arguments):
    return json.loads(run(command, game, *arguments, "--json").stdout)


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def tournament(tmp_path, game, actions, *flags):
    (bots := tmp_path / "bots").mkdir()
    for name, action in actions.items():
        bot(bots, name, action)
    run("tournament", game, bots, "--out", tmp_path / "out", *flags)
    verified = hegemon("verify", tmp_path / "out/archive.zip", "--game", GAMES / game)
    assert verified.exit_code == 0, verified.output
    return table(tmp_path / "out/standings.csv")


def test_a_solo_game_has_a_mean_and_no_opponents(tmp_path):
    arguments = bot(tmp_path, "first", 0), "--games", 4, "--replays", tmp_path / "games"
    [line] = answer("play", "harvest", *arguments)["bots"]
    replays = [json.loads(path.read_text()) for path in (tmp_path / "games").glob("*.json")]
    assert line["mean"] == sum(replay["result"]["scores"][0] for replay in replays) / 4
    assert line["score"] is None
    assert "Wins" not in run("play", "harvest", "house:random").stdout


@pytest.mark.parametrize(
    ("game", "bots", "complaint"),
    [("harvest", 2, "no opponents"), ("tug", 4, "name 2 bots, not 4: one for each side")],
)
def test_it_takes_one_bot_for_each_side(game, bots, complaint):
    result = hegemon("play", *["house:random"] * bots, "--game", GAMES / game)
    assert (result.exit_code, complaint in result.stderr) == (2, True)


def test_each_bot_fills_each_side(tmp_path):
    bots = bot(tmp_path, "a", 0), bot(tmp_path, "b", 1)
    run("play", "hide", *bots, "--games", 2, "--replays", tmp_path / "games")
    replays = [json.loads(path.read_text()) for path in sorted(tmp_path.glob("games/*.json"))]
    assert ["".join(seat["name"] for seat in one["players"]) for one in replays] == ["abbb", "baaa"]


def test_a_cooperative_comparison_plays_the_same_deals_and_knows_that_lower_is_better(tmp_path):
    bots = bot(tmp_path, "new", 5), bot(tmp_path, "old", 4)
    result = answer("compare", "relay", *bots, "--players", 3)
    assert (result["verdict"], result["elo"], result["lead"]) == ("better", None, -6)
    assert result["mean"]["old"] - result["mean"]["new"] == pytest.approx(6)


@pytest.mark.parametrize(
    ("game", "verdict"), [("relay", "better"), ("tug", "better"), ("wagers", "undecided")]
)
def test_the_kit_compares_in_every_shape(game, verdict):
    result = compare(lambda _: 9, lambda _: 2, game=GAMES / game, seed=1, max_games=100)
    assert (result.verdict, result.elo is None) == (verdict, game != "tug")


def test_teams_are_ranked_by_their_strength(tmp_path):
    rows = tournament(tmp_path, "tug", {f"pulls{n}": n for n in (9, 7, 5, 0)}, "--deals", 8)
    assert [row["name"] for row in rows] == ["pulls9", "pulls7", "pulls5", "pulls0"]


def test_a_cooperative_tournament_can_show_each_pair(tmp_path):
    rows = tournament(tmp_path, "relay", {"slow": 1, "quick": 2}, "--deals", 3, "--pairs")
    assert [(row["name"], row["games"]) for row in rows] == [("quick", "3"), ("slow", "3")]
    assert float(rows[1]["mean"]) - float(rows[0]["mean"]) == pytest.approx(4)
    quick, slow = table(tmp_path / "out/pairs.csv")
    assert (quick["quick"], quick["slow"]) == (rows[0]["mean"], slow["quick"])


def test_a_solo_knockout_is_refused(tmp_path):
    bot(tmp_path, "a", 0), bot(tmp_path, "b", 1)
    flags = "--game", GAMES / "harvest", "--format", "knockout"
    result = hegemon("tournament", tmp_path, "--out", tmp_path / "out", *flags)
    assert (result.exit_code, "no opponents" in result.stderr) == (2, True)


@pytest.mark.parametrize("kind", ["round-robin", "swiss", "knockout"])
def test_chips_decide_and_the_plan_says_so(tmp_path, kind):
    actions = {
        "shrewd": "9 * (message['view']['odds'][0] > 5)",
        "rash": "9 * (message['view']['odds'][0] < 5)",
    }
    rows = tournament(tmp_path, "wagers", actions, "--format", kind)
    assert [row["name"] for row in rows] == ["shrewd", "rash"]
    assert float(rows[0]["mean"]) == -float(rows[1]["mean"]) == float(rows[0]["score"]) > 0
    manifest = json.loads(zipfile.ZipFile(tmp_path / "out/archive.zip").read("tournament.json"))
    assert (manifest["version"], manifest["plan"]["ranked_by"]) == (3, "score")


def test_a_dataset_holds_what_the_side_played_for(tmp_path):
    game = shutil.copytree(GAMES / "relay", tmp_path / "relay")
    (game / "encoding.py").write_text(
        "LARGEST = 60\nencode = lambda view, seat: view['legs'][:1]\n"
        "action_names = lambda seat, players: range(10)\n"
    )
    [line] = answer("play", game, "house:random", "--replays", tmp_path / "games")["bots"]
    hegemon("dataset", tmp_path / "games", "--out", tmp_path / "a.npz", "--game", game)
    assert np.load(tmp_path / "a.npz")["score"].tolist() == [-line["mean"]] * 4


def test_a_solo_games_bots_can_be_compared_for_copying(tmp_path):
    bot(tmp_path, "a", LARGER), bot(tmp_path, "b", 1)
    result = hegemon("similar", tmp_path, "--game", GAMES / "harvest", "--json")
    assert json.loads(result.stdout)["pairs"][0]["play"] is not None
