"""The commands, for games whose referee is a program."""

import json
from pathlib import Path

import pytest

from arena.game_tools.new import REFEREES
from arena.replays.files import load_replay
from tests.games import NIM, NIM_TEXT, changed_referee
from tests.platform.viewer.games import drawn

from .commands import hegemon
from .test_game import fault_in

PERFECT = "seat = input()\nwhile True:\n    print(int(input()) % 4 or 1)\n"


@pytest.mark.parametrize("language", REFEREES)
def test_a_new_referee_has_no_fault_and_its_house_bot_beats_its_starter(tmp_path, language):
    game, bot = tmp_path / "stones", tmp_path / "bot"
    assert "human house:perfect" in hegemon("game", "new", game, "--language", language).stdout
    checked = hegemon("game", "check", game, "--games", 1)
    assert checked.exit_code == 0, checked.output
    assert "1 game of house:perfect" in checked.stdout
    assert "only for python" in hegemon("new", bot, "--game", game, "--language", "go").output
    assert hegemon("new", bot, "--game", game).exit_code == 0
    flags = "--game", game, "--games", 2, "--seed", 1, "--option", "stones=60", "--json"
    played = json.loads(hegemon("play", "house:perfect", bot, *flags).stdout)
    assert played["bots"][0]["score"] == 1
    assert "nothing was written" in hegemon("game", "new", game).output


def test_the_check_gives_figures_or_says_that_it_has_no_bot():
    assert "3 players, 2 random games" in hegemon("game", "check", NIM, "--games", 2).stdout
    alone = hegemon("game", "check", NIM_TEXT)
    assert (alone.exit_code, "starts and takes faults" in alone.stdout) == (0, True)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ('del ask["legal"]', "set random_bot = false"),
        ('ask = {"example": 9}', "offered 9, but refused it: 9 is too many"),
        ("ask['view']['pid'] = str(__import__('time').time())", "differs from the recorded one"),
        ("picture = '<p/>'", '"picture" must begin with <svg'),
        ("number > 1 and answer['action']", "after the bot in seat 0 fails"),
        (
            "ask, legal = {'example': 1}, type('All', (), {'__contains__': lambda *_: True})()",
            "when a bot answers null",
        ),
    ],
)
def test_the_check_finds_a_referees_fault(tmp_path, code, words):
    game = changed_referee(tmp_path / "game", code)
    assert words in fault_in(game, "--players", 3, "--games", 1)


def test_a_referee_that_does_not_build_is_not_added(tmp_path):
    game = changed_referee(tmp_path / "game", "syntax error")
    for command in (("check", game), ("add", game, "--data", tmp_path / "site")):
        refused = hegemon("game", *command)
        assert (refused.exit_code, "SyntaxError" in refused.output) == (1, True)


def test_a_referees_failure_names_the_bots_that_it_had(tmp_path):
    game = changed_referee(tmp_path / "game", "number > 1 and 1 / 0")
    failed = hegemon("play", "house:random", "house:random", "--game", game, "--games", 1)
    assert "from seat 0: house:random, house:random.\nNo bot is at fault." in failed.output


def test_text_bots_with_no_house_bot_get_every_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bots").mkdir()
    Path("bots/good.py").write_text(PERFECT)
    Path("bots/poor.py").write_text(PERFECT.replace("% 4 or 1", "and 1"))
    game, replay = ("--game", NIM_TEXT), "games/0001.json"

    def output(*words, exit_code=0):
        ran = hegemon(*words)
        assert ran.exit_code == exit_code, ran.output
        return ran.output

    assert "has no starter" in output("new", "bot", *game, exit_code=1)
    output("play", "bots/good.py", "bots/poor.py", "--games", 2, "--replays", "games", *game)
    assert "good answers 3" in output("show", replay)
    assert output("rerun", replay, "--seat", 0, "--print") == "0\n11\n7\n3\n"
    assert "The same as the replay" in output("rerun", replay, "bots/good.py", *game)
    assert "only its referee" in output("review", replay, exit_code=1)
    assert "no encoding" in output("dataset", "games", "--out", "x.npz", exit_code=1)
    output("view", replay, "--out", "game.html")
    assert "answers 3" in str(drawn(load_replay(Path(replay).read_bytes())))
    output("similar", "bots", *game)
    output("tournament", "bots", "--out", "cup", "--deals", 1, *game)
    output("verify", *Path("cup").glob("*.zip"), *game)
