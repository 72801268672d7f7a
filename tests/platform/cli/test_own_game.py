"""A bot names its game, and the commands follow it."""

import json
import shutil

import pytest

from tests import bots

from .commands import hegemon


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    hegemon("new", "c4", "--game", "connect_four")
    return tmp_path


def game_played(folder, *players):
    done = hegemon("play", *players, "--games", 1, "--replays", "games")
    assert done.exit_code == 0, done.output
    return json.loads((folder / "games/0001.json").read_text())["game"]


@pytest.mark.parametrize("bot", ["c4", "c4/main.py", "c4.zip"])
def test_the_game_comes_from_any_bot_that_names_one(folder, bot):
    shutil.make_archive("c4", "zip", ".", "c4")
    assert game_played(folder, bots.write_bot(folder), bot) == "connect_four"


def test_a_bot_is_checked_for_its_game_and_refused_for_another():
    assert "played whole games with 2 players." in hegemon("check", "c4").output
    refused = hegemon("check", "c4", "--game", "civ")
    assert refused.exit_code == 1
    assert "This bot is for connect_four, not civ." in refused.output


@pytest.mark.parametrize("command", ["play", "compare"])
def test_bots_of_two_games_are_refused_by_name(command):
    hegemon("new", "bees", "--game", "hives")
    refused = hegemon(command, "c4", "bees")
    assert refused.exit_code == 2
    assert "c4 is for connect_four, and bees is for hives" in refused.output


def test_a_games_folder_is_given_once(folder):
    hegemon("game", "new", "coins")
    hegemon("new", "mine", "--game", "coins")
    assert game_played(folder, "mine", "house:greedy") == "coins"

    (folder / "coins").rename("moved")
    assert "names the game coins" in hegemon("check", "mine").output
    assert game_played(folder, "mine", "house:greedy", "--game", "moved") == "coins"
    assert game_played(folder, "mine", "house:greedy") == "coins"


@pytest.mark.parametrize("name", ["rules", "./rules", "../c4/rules"])
def test_a_bot_cannot_name_code_to_run(folder, name):
    for rules in (folder / "rules", folder / "c4/rules"):
        rules.mkdir()
        (rules / "game.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    (folder / "c4/hegemon.toml").write_text(f'game = "{name}"')
    assert hegemon("check", "c4").exit_code != 0
    assert not (folder / "ran").exists()


@pytest.mark.parametrize(
    ("settings", "problem"),
    [("game = connect_four", "not valid TOML"), ('[a]\ngame = "civ"', "below a [heading]")],
)
def test_a_line_that_cannot_be_read_is_no_reason_to_play_the_default(folder, settings, problem):
    (folder / "c4/hegemon.toml").write_text(settings)
    assert problem in hegemon("check", "c4").output


def test_most_bots_choose_a_tournaments_game_and_a_few_do_not(folder):
    hegemon("new", "all/bees", "--game", "hives")
    shutil.copytree("c4", "all/one")
    bots.write_bot(folder / "all")
    assert "Choose with --game" in hegemon("tournament", "all", "--out", "out").output

    (folder / "all/bot.py").unlink()
    shutil.copytree("c4", "all/two")
    assert "Did not run: bees" in hegemon("tournament", "all", "--out", "out").output
